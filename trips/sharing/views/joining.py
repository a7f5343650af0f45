"""An invitation's page, and carrying a "yes" through signing up or in."""

import time
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from trips.access import trips_of
from trips.accounts.models import User
from trips.accounts.tokens import opened_by_token
from trips.sharing import invitations
from trips.sharing.forms import NameForm
from trips.sharing.models import Invitation

_ANSWER = "accepted_invitation"
ANSWER_SECONDS = 3600  # so that it can't join whoever next signs in on a shared computer


@opened_by_token
@require_http_methods(["GET", "HEAD", "POST"])
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    found = Invitation.objects.filter(token=token, trip__owner__is_active=True).first()
    if found is None:
        return render(request, "sharing/ended.html", {"ended_as": "unknown"}, status=404)
    user = request.user if isinstance(request.user, User) else None
    is_on_it = user and trips_of(user).filter(pk=found.trip_id).exists()
    if is_on_it and found.ended_as:
        return redirect(found.trip)
    if found.ended_as:
        return render(request, "sharing/ended.html", {"ended_as": found.ended_as}, status=410)
    form = NameForm(request.POST if request.method == "POST" else None, initial={"name": user and user.name})
    if is_on_it or not form.is_valid():
        context = {"invitation": found, "trip": found.trip, "form": form, "is_on_it": is_on_it}
        return render(request, "sharing/invitation.html", context)
    if user:
        invitations.accept(token, user, form.cleaned_data["name"])
        return redirect(found)
    request.session[_ANSWER] = {"token": token, "name": form.cleaned_data["name"], "at": time.time()}
    entrance = "account_login" if "sign_in" in request.POST else "account_signup"
    return redirect(reverse(entrance, query={"next": reverse("sharing:arrive")}))


def join_on_signing_in(request: HttpRequest | None, user: User, **signal: Any) -> None:
    if request and request.method == "POST" and (answer := _answer(request)):
        invitations.accept(answer["token"], user, answer["name"])


def is_invited(request: HttpRequest) -> bool:
    """Whether they have said yes to an invitation that still works, which lets them make an account."""
    working = Invitation.objects.waiting().filter(trip__owner__is_active=True)
    answer = _answer(request)
    return answer is not None and working.filter(token=answer["token"]).exists()


def use_invitation(request: HttpRequest, user: User) -> bool:
    """Whether it put this new account on a trip."""
    join_on_signing_in(request, user)
    return trips_of(user).exists()


def _answer(request: HttpRequest) -> dict[str, Any] | None:
    answer = request.session.get(_ANSWER)
    return answer if answer and time.time() - answer["at"] < ANSWER_SECONDS else None


@require_safe
def arrive(request: HttpRequest) -> HttpResponse:
    """Back to the invitation, which leads a member on to the trip. It keeps the token out of `?next=`."""
    answer = request.session.pop(_ANSWER, None)
    return redirect("sharing:invitation", answer["token"]) if answer else redirect("home")
