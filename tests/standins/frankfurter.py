"""A stand-in for Frankfurter. `rates` maps a currency to its rate for one euro."""

from datetime import UTC, datetime, timedelta

from providers.rates import CURRENCIES, Rates
from tests.standins.base import Response, StandIn


class FrankfurterStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.nothing = False
        self.day = datetime.now(UTC).date() - timedelta(days=1)
        # A little off the bundled table, so that a test can tell which was used.
        self.rates = {code: round(float(Rates().rate(code).per_euro) * 1.02, 5) for code in CURRENCIES}
        self.rates["EUR"] = 1

    @property
    def environment(self):
        return {"FRANKFURTER_BASE_URL": self.url, "VOYAGER_RATES_SOURCE": "frankfurter"}

    def refusal(self, reason):
        return Response({"message": reason}, 422)

    def answer(self, request):
        self.require((request.method, request.path) == ("GET", "/v2/rates"), "not found")
        self.require(request.params.keys() <= {"base", "quotes", "providers", "date"}, "unknown parameter")
        base = request.params.get("base", "EUR")
        quotes = request.params["quotes"].split(",") if "quotes" in request.params else list(self.rates)
        self.require({base, *quotes} <= self.rates.keys(), "invalid currency")
        return Response(
            [
                {"date": str(self.day), "base": base, "quote": to, "rate": self.rates[to] / self.rates[base]}
                for to in quotes
                if to != base and not self.nothing
            ]
        )
