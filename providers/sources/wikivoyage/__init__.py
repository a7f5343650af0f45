"""Sights, restaurants and places to sleep from the English Wikivoyage. See docs/sources/wikivoyage.md."""

from providers.sources.wikivoyage.source import WikivoyageSights, WikivoyageStays

__all__ = ["WikivoyageSights", "WikivoyageStays"]
