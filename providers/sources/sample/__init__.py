"""Made-up flights and stays for any place, for use with no keys. See docs/sources/sample-data.md."""

from providers.sources.sample.flights import SampleFlights
from providers.sources.sample.stays import SampleStays

__all__ = ["SampleFlights", "SampleStays"]
