"""Google Flights and Google Hotels, through SerpApi. See docs/sources/serpapi.md."""

from providers.sources.serpapi.flights import SerpApiFlights
from providers.sources.serpapi.stays import SerpApiStays

__all__ = ["SerpApiFlights", "SerpApiStays"]
