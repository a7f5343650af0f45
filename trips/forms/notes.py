"""A note on the trip, or on one item."""

from typing import Any

from django import forms

from trips.planning.notes import LONGEST_ITEM_NOTE, LONGEST_TRIP_NOTES


class _Lines(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line break as one character, and then sends two."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class NoteForm(forms.Form):
    seen = forms.IntegerField(min_value=0, max_value=10**9, widget=forms.HiddenInput)  # the revision shown

    def __init__(self, data: Any = None, *, on_item: bool, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["text"] = _Lines(
            label="Note" if on_item else "Notes",
            required=False,
            max_length=LONGEST_ITEM_NOTE if on_item else LONGEST_TRIP_NOTES,
            widget=forms.Textarea({"rows": 3 if on_item else 9}),
            help_text="The planner can read this too.",
        )
