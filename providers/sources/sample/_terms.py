"""What may be changed or cancelled on a sample fare or stay."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from providers.geo import local_time
from providers.offers import Condition
from providers.queries import Cabin, FlightQuery, StayQuery
from providers.sources.sample._chance import draw
from providers.sources.sample._prices import price_in
from providers.sources.sample._timetable import Service

BASIC_SHARE = 0.3  # of the economy services of airlines that undercut the rest
FLEX_SHARE = 0.25  # of the other economy services
CHANGE_DOLLARS = (0, 50, 75)  # for each traveller
REFUND_DOLLARS = 100
NON_REFUNDABLE_SHARE = 0.2
NOTICE_DAYS = (1, 2, 3, 7)
DEADLINE = time(18)


@dataclass(frozen=True)
class Fare:
    name: str
    changes: Condition
    refunds: Condition
    checked_bags: int


def fare_on(outbound: Service, query: FlightQuery) -> Fare:
    """The same on any date, as the timetable is."""

    def for_a_fee(dollars: int) -> Condition:
        fee = price_in(query.currency, dollars).rounded()
        return Condition(True, fee * query.party.size)

    chance, never = draw("fare", *outbound.numbers), Condition(False)
    if query.cabin is not Cabin.ECONOMY:
        refunds = for_a_fee(REFUND_DOLLARS if query.cabin is Cabin.PREMIUM_ECONOMY else 0)
        return Fare(query.cabin.replace("_", " ").title(), for_a_fee(0), refunds, 2)
    if outbound.airline.fares < 1 and chance < BASIC_SHARE:
        return Fare("Basic Economy", never, never, 0)
    if chance >= 1 - FLEX_SHARE:
        return Fare("Economy Flex", for_a_fee(0), for_a_fee(REFUND_DOLLARS), 1)
    dollars = CHANGE_DOLLARS[int(draw("fee", *outbound.numbers) * len(CHANGE_DOLLARS))]
    return Fare("Economy Standard", for_a_fee(dollars), never, 1)


def free_cancellation_until(name: str, query: StayQuery) -> datetime | None:
    """None for a property that never refunds."""
    if draw("refunds", query.place.id, name) < NON_REFUNDABLE_SHARE:
        return None
    notice = NOTICE_DAYS[int(draw("notice", query.place.id, name) * len(NOTICE_DAYS))]
    return local_time(query.check_in - timedelta(notice), DEADLINE, query.place.zone)
