"""The exports of a trip in the database."""

from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from trips.access import Access
from trips.exports.document import Document, document_of
from trips.exports.formats import FORMATS, file_name
from trips.exports.ics import ics_of


@dataclass(frozen=True)
class Exports:
    access: Access

    @cached_property
    def document(self) -> Document:
        # The stored plan, so that an export never makes a paid call.
        return document_of(self.access.trip.stored_plan, now=timezone.now(), locale=self.access.user.locale)

    def name(self, extension: str) -> str:
        return file_name(self.document.title, extension)

    def content(self, extension: str) -> bytes:
        if extension != "ics":
            return FORMATS[extension].render(self.document)
        trip = self.access.trip
        return ics_of(self.document, trip_id=trip.pk, revision=trip.revision, changed_at=trip.updated_at)
