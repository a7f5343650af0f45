from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.dateformat import format as date_format
from django.views.decorators.debug import sensitive_variables

from trips.accounts.limits import allow
from trips.accounts.models import User
from trips.models import Trip
from voyager.your_data.deletion import standing_bookings

PASSWORD_TRIES = 10
PASSWORD_MINUTES = 15
DELETE = "delete"
_OTHERS_BOOKED = "Others have bookings on it. Deleting it cancels none, but they lose sight of them here."


class PasswordForm(forms.Form):
    """A browser left signed in isn't enough to take someone's data, or to destroy it."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
        error_messages={"required": "Enter your password."},
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data)
        self.user = user

    @sensitive_variables()
    def clean_password(self) -> None:
        if not allow("password", str(self.user.pk), limit=PASSWORD_TRIES, seconds=PASSWORD_MINUTES * 60):
            raise forms.ValidationError(f"That's too many tries. Wait {PASSWORD_MINUTES} minutes.")
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That isn't your password.")


class DeletionForm(PasswordForm):
    """With a choice for each shared trip, none of which is made in advance."""

    def __init__(self, user: User, shared: Iterable[Trip], data: Any = None) -> None:
        super().__init__(user, data)
        self._trip_ids = []
        for trip in shared:
            self._trip_ids.append(trip.pk)
            heirs = [
                (str(member.user_id), f"Hand it to {member.user.display_name} ({member.user.email})")
                for member in trip.memberships.all()
                if member.user.is_active
            ]
            self.fields[trip.pk] = forms.ChoiceField(
                label=f"{trip.title}, from {date_format(trip.starts_on, 'j M Y')}"
                if trip.starts_on
                else trip.title,
                choices=[("", "Choose…"), *heirs, (DELETE, "Delete it for everyone, with its expenses")],
                help_text=_OTHERS_BOOKED
                if standing_bookings().filter(trip=trip).exclude(traveller=user)
                else "",
                error_messages={
                    "required": "Choose what becomes of this trip.",
                    "invalid_choice": "That person is no longer on this trip. Choose again.",
                },
            )

    @property
    def trip_fields(self) -> list[forms.BoundField]:
        return [self[trip_id] for trip_id in self._trip_ids]

    @property
    def heirs(self) -> dict[str, int | None]:
        chosen = {trip_id: self.cleaned_data[trip_id] for trip_id in self._trip_ids}
        return {trip_id: None if heir == DELETE else int(heir) for trip_id, heir in chosen.items()}
