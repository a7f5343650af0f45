"""Made-up flights and stays for any place, so that Voyager works with no keys. See docs/sample-data.md."""

from providers.sources.sample.flights import SampleFlights
from providers.sources.sample.stays import SampleStays

__all__ = ["SampleFlights", "SampleStays"]
