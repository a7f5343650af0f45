"""Duffel's flights and stays. See docs/sources/duffel.md."""

from providers.sources.duffel.flights import DuffelFlights
from providers.sources.duffel.stays import DuffelStays

__all__ = ["DuffelFlights", "DuffelStays"]
