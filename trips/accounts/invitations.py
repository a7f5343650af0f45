"""The operator's invitation to make an account, carried in the session from its link to the form."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from trips.accounts.models import SignUpInvitation, SignUpInvitationQuerySet, User
from trips.accounts.tokens import opened_by_token

_TOKEN = "sign_up_invitation"


@opened_by_token
@require_safe
def follow(request: HttpRequest, token: str) -> HttpResponse:
    """It uses nothing up, because mail programs open links to look at them."""
    if not SignUpInvitation.objects.waiting().filter(token=token).exists():
        return render(request, "account/invitation_ended.html", status=404)
    if request.user.is_authenticated:
        return redirect("home")
    request.session[_TOKEN] = token
    return redirect("account_signup")


def is_invited(request: HttpRequest) -> bool:
    return _held(request).exists()


def use_invitation(request: HttpRequest, user: User) -> bool:
    deleted, _ = _held(request).delete()
    return bool(deleted)


def _held(request: HttpRequest) -> SignUpInvitationQuerySet:
    return SignUpInvitation.objects.waiting().filter(token=request.session.get(_TOKEN, ""))
