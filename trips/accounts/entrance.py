"""django-allauth's forms, in Voyager's words."""

from typing import Any

from allauth.account import forms as allauth
from django import forms


class _Plain(forms.Form):
    """Labels in sentence case, with no placeholder that repeats them and no help written as HTML."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.label = str(field.label).capitalize()
            field.widget.attrs.pop("placeholder", None)
            field.help_text = "At least 8 characters, and not a common one." if name == "password1" else ""


class SignInForm(_Plain, allauth.LoginForm):  # type: ignore[misc]
    pass


class SignUpForm(_Plain, allauth.SignupForm):  # type: ignore[misc]
    pass


class ResetForm(_Plain, allauth.ResetPasswordForm):  # type: ignore[misc]
    pass


class NewPasswordForm(_Plain, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    pass


class ChangePasswordForm(_Plain, allauth.ChangePasswordForm):  # type: ignore[misc]
    pass
