from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone
from pydantic import ValidationError

from providers.queries import ExperienceQuery, Query
from providers.rates import CURRENCIES
from trips.planning import words
from trips.planning.brief import Need
from trips.planning.briefing import find_place, first_plan, update_brief
from trips.planning.plan import Plan, PlanError
from trips.planning.search_words import title_of
from trips.planning.updates import BriefUpdate
from trips.warming import Outcome, Warmer


class Command(BaseCommand):
    help = "Search ahead of travellers: given routes and places, or else the most searched and upcoming ones."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--route", action="append", nargs="+", default=[], metavar="TOWN", help="Home, then each stop.")
        add("--place", action="append", default=[], help="Its sights; with --start, its stays too.")
        add("--start", type=date.fromisoformat, metavar="YYYY-MM-DD", help="The day of leaving home.")
        add("--nights", type=int, default=7, help="Default: %(default)s.")
        add("--adults", type=int, default=2, help="Default: %(default)s.")
        add("--currency", type=str.upper, default="USD", help="Default: %(default)s.")
        limit = settings.VOYAGER_WARM_LIMIT
        add("--limit", type=int, default=limit, help="The most paid requests to make. Default: %(default)s.")
        add("--dry-run", action="store_true", help="List the searches, and ask no outside service.")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["limit"] < 0:
            raise CommandError("--limit can't be below zero.")
        warmer = Warmer(options["limit"], dry_run=options["dry_run"], report=self._report)
        try:
            plans, queries = _wanted(options)  # all of them first, so that a typo costs nothing
            warmer(queries)
            for plan in plans:
                warmer.warm_plan(plan)
        except PlanError as error:
            raise CommandError(str(error)) from None
        if not plans and not queries:
            warmer.warm_likely()
        self._sum_up(warmer)

    def _report(self, query: Query, outcome: Outcome, reason: str) -> None:
        self.stdout.write(f"{title_of(query)}: {outcome}. {reason}".rstrip())
        self.stdout.flush()

    def _sum_up(self, warmer: Warmer) -> None:
        if not warmer.outcomes:
            self.stdout.write("Nothing to warm: none of these searches goes to an outside source.")
            return
        counts = ", ".join(f"{number} {outcome}" for outcome, number in warmer.outcomes.items())
        self.stdout.write(
            f"{counts}. Paid requests: {warmer.payer.used.total()} of {warmer.payer.allowance}."
        )
        if failures := warmer.outcomes[Outcome.FAILED]:
            raise CommandError(f"{words.count(failures, 'search', 'searches')} failed.")


def _wanted(options: Mapping[str, Any]) -> tuple[list[Plan], list[Query]]:
    if options["currency"] not in CURRENCIES:
        raise CommandError(f"--currency must be one of {', '.join(CURRENCIES)}.")
    if any(len(route) < 2 for route in options["route"]):
        raise CommandError('A route needs a home and a stop, as in: --route "San Francisco" Barcelona')
    if options["route"] and not options["start"]:
        raise CommandError("A route needs --start, because fares are for a date.")
    if not options["start"]:
        return [], [ExperienceQuery(place=find_place(name).place) for name in options["place"]]
    plans = [_plan(stops, options, origin=home) for home, *stops in options["route"]]
    return plans + [_plan([name], options, transport=Need.NOT_NEEDED) for name in options["place"]], []


def _plan(stops: Sequence[str], options: Mapping[str, Any], **terms: object) -> Plan:
    terms |= {name: options[name] for name in ("start", "nights", "adults")}
    try:
        update = BriefUpdate.model_validate({"destinations": [{"place": name} for name in stops], **terms})
    except ValidationError as error:
        first = error.errors()[0]
        raise CommandError(f"Check the {first['loc'][0]}. {first['msg']}.") from None
    briefed = update_brief(first_plan("", options["currency"]), update, timezone.localdate())
    if briefed.problem:
        raise CommandError(briefed.problem)
    return briefed.plan
