"""Who may make an account: anyone where sign-up is open, and otherwise whoever brings an invitation."""

from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import redirect

from trips.accounts import invitations
from trips.accounts.adapter import AccountAdapter
from trips.accounts.models import User
from trips.sharing.views import joining
from voyager.pages import admins
from voyager.serving import addresses

_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


class SignUpAdapter(AccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return _needs_no_invitation(request) or invitations.is_invited(request) or joining.is_invited(request)

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)  # hashing is slow, so it holds no lock
        # Together, so that one invitation makes one account however many bring it at once.
        with transaction.atomic():
            user.save()
            used = [invitations.use_invitation(request, user), joining.use_invitation(request, user)]
            if not (any(used) or _needs_no_invitation(request)):
                raise ImmediateHttpResponse(redirect("account_signup"))
        return user


def _needs_no_invitation(request: HttpRequest) -> bool:
    if admins.is_invited(request):
        return True
    if settings.VOYAGER_SIGN_UP:
        return settings.VOYAGER_SIGN_UP == "open"
    # A proxy on this machine makes everyone look local, so the address alone proves nothing.
    return (
        not settings.VOYAGER_IS_PUBLIC
        and addresses.is_loopback(request.META.get("REMOTE_ADDR", ""))
        and not any(name in request.headers for name in _PROXY_HEADERS)
    )
