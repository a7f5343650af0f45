from django import forms

from trips.accounts.forms import NameField
from trips.sharing.models import Membership
from trips.views.exports import EmailForm


class NameForm(forms.Form):
    name = NameField(help_text="What the others on the trip will see.")


class InviteForm(EmailForm):
    """With no address, it makes a link."""

    role = forms.ChoiceField(choices=Membership.Role.choices)
    name = NameField()

    def __init__(self, data: dict[str, str], *, by_email: bool) -> None:
        super().__init__(data)
        if not by_email:
            del self.fields["address"]
