"""Sights and restaurants from Google Places (New). See docs/sources/google-places.md."""

from providers.sources.google_places._places import CREDIT, link_to
from providers.sources.google_places.source import TEXT_RESULTS, GooglePlaces

__all__ = ["CREDIT", "TEXT_RESULTS", "GooglePlaces", "link_to"]
