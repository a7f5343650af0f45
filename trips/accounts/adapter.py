"""Voyager's changes to how django-allauth signs people up and in."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse

from trips.accounts import locales
from trips.accounts.models import User

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": "That email address and password don't match.",
        "email_taken": "This address already has an account. Sign in instead.",
        "too_many_login_attempts": "Too many failed sign-ins. Wait 15 minutes, or reset your password.",
    }

    def new_user(self, request: HttpRequest) -> User:
        locale = locales.from_browser(request.headers.get("Accept-Language", ""))
        return User(locale=locale, currency=locales.currency_of(locale))

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            # Only the kind of failure: a mail server's reply can quote the address.
            logger.error("An email could not be sent (%s). Check EMAIL_URL.", type(error).__name__)
            messages.error(self.request, "The email couldn't be sent. Tell the person who runs this Voyager.")

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        # allauth adds the Host header, which would give each spelling of the host its own ten attempts.
        return credentials.get("email", "").lower()
