"""A stand-in for Open-Meteo. Every day is fine but those in `wet`, a set of dates counted from `today`."""

import re
from datetime import UTC, datetime, timedelta

from tests.standins.base import Response, StandIn

PARAMETERS = {"latitude", "longitude", "daily", "timezone", "forecast_days"}
FINE_AND_WET = {
    "weather_code": (1, 63),
    "temperature_2m_max": (21.4, 14.2),
    "temperature_2m_min": (12.1, 9.8),
    "precipitation_probability_max": (5, 90),
    "precipitation_sum": (0.0, 11.3),
}


class OpenMeteoStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.nothing = False
        self.today = datetime.now(UTC).date()
        self.wet = set()

    @property
    def environment(self):
        return {"OPEN_METEO_BASE_URL": self.url, "VOYAGER_FORECAST_SOURCE": "open_meteo"}

    def refusal(self, reason):
        return Response({"error": True, "reason": reason}, 400)

    def answer(self, request):
        params = request.params
        self.require((request.method, request.path) == ("GET", "/v1/forecast"), "Not Found")
        self.require(params.keys() <= PARAMETERS, "This stand-in doesn't know that parameter")
        for name, limit in (("latitude", 90), ("longitude", 180)):
            is_number = re.fullmatch(r"-?\d+(\.\d+)?", params.get(name, ""))
            self.require(is_number and abs(float(params[name])) <= limit, f"{name} is out of range")
        self.require(params.get("timezone"), "Without a timezone, days are those of GMT")
        names = params.get("daily", "").split(",")
        self.require(set(names) <= FINE_AND_WET.keys(), "Unknown daily variable")
        count = params.get("forecast_days", "7")
        self.require(count.isdigit() and int(count) <= 16, "Forecast days is invalid. Allowed range 0 to 16.")
        days = [self.today + timedelta(days=offset) for offset in range(int(count))]
        daily = {
            name: [None if self.nothing else FINE_AND_WET[name][day in self.wet] for day in days]
            for name in names
        }
        return Response(
            {
                "latitude": float(params["latitude"]),
                "longitude": float(params["longitude"]),
                "daily_units": {"time": "iso8601"},
                "daily": {"time": [str(day) for day in days], **daily},
            }
        )
