"""The Share sheet. Each of its buttons is answered with the sheet as it then is."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect

from trips.access import Access, Role
from trips.accounts.models import User
from trips.bookings.models import Booking, Proposal
from trips.planning.plan import PlanError
from trips.sharing import invitations, links, members
from trips.sharing.forms import InviteForm
from trips.sharing.models import Invitation, PublicLink
from trips.views.answers import View, valid
from trips.views.exports import ONLY_HERE
from trips.views.reading import access_for

_Handler = Callable[[HttpRequest, Access], HttpResponse]


def _for(role: Role) -> Callable[[_Handler], View]:
    """A view for this role or a stronger one, whose `PlanError` is shown in the sheet."""

    def decorate(handle: _Handler) -> View:
        @never_cache
        @wraps(handle)
        def view(request: HttpRequest, trip_id: str) -> HttpResponse:
            access = access_for(request, trip_id, role)
            try:
                return handle(request, access)
            except PlanError as error:
                return _sheet(request, access, problem=str(error), typed=request.POST)

        return view

    return decorate


def _sheet(request: HttpRequest, access: Access, **context: Any) -> HttpResponse:
    access = access.refreshed()
    trip, is_owner = access.trip, access.role is Role.OWNER
    context |= {"trip": trip, "is_owner": is_owner, "members": trip.memberships.select_related("user")}
    link = PublicLink.objects.filter(trip=trip).first()
    context["is_public"] = link is not None
    if is_owner:
        waiting = Invitation.objects.filter(trip=trip).waiting().reverse()
        context |= {
            "invitations": [(each, _url(request, each)) for each in waiting],
            "public_url": link and _url(request, link),
            "only_here": urlsplit(request.build_absolute_uri()).hostname in ONLY_HERE,
        }
    return render(request, "sharing/sheet.html", context)


def _url(request: HttpRequest, thing: Invitation | PublicLink) -> str:
    return request.build_absolute_uri(thing.get_absolute_url())


def _id(request: HttpRequest) -> int:
    text = (request.POST or request.GET).get("id", "")
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def _member(request: HttpRequest, access: Access) -> User:
    user = User.objects.filter(pk=_id(request), memberships__trip=access.trip).first()
    if user is None:
        raise PlanError("That person isn't a member of this trip.")
    return user


def _ask(request: HttpRequest, access: Access, question: str, person: User) -> HttpResponse:
    theirs = {"trip": access.trip, "traveller": person}
    context = {
        "trip": access.trip,
        "question": question,
        "person": person,
        "bookings": Booking.objects.filter(**theirs, status=Booking.Status.CONFIRMED),
        "is_confirming": Proposal.objects.filter(**theirs, status=Proposal.Status.CONFIRMING).exists(),
    }
    return render(request, "sharing/confirm.html", context)


@require_GET
@_for(Role.VIEWER)
def sheet(request: HttpRequest, access: Access) -> HttpResponse:
    return _sheet(request, access)


@require_POST
@_for(Role.OWNER)
def invite(request: HttpRequest, access: Access) -> HttpResponse:
    user, data = access.user, {name: request.POST.get(name, "") for name in InviteForm.base_fields}
    data["name"] = user.name or data["name"]
    asked = valid(InviteForm(data, by_email=request.POST.get("by") != "link")).cleaned_data
    invitation = invitations.invite(access, asked["role"], asked.get("address", ""))
    user.name = asked["name"]
    user.save(update_fields=["name"])
    if invitation.email and not invitations.send(access, invitation, _url(request, invitation)):
        problem = "The email couldn't be sent. Copy the invitation's link below, and pass it on."
        return _sheet(request, access, problem=problem)
    return _sheet(request, access, made=invitation)


@require_POST
@_for(Role.OWNER)
def revoke(request: HttpRequest, access: Access) -> HttpResponse:
    invitations.revoke(access, _id(request))
    return _sheet(request, access, said="That invitation no longer works.")


@require_POST
@_for(Role.OWNER)
def set_role(request: HttpRequest, access: Access) -> HttpResponse:
    person, role = _member(request, access), request.POST.get("role", "")
    members.set_role(access, person, role)
    return _sheet(request, access, said=f"{person.display_name} is now {members.with_article(role)}.")


@require_GET
@_for(Role.OWNER)
def ask_to_remove(request: HttpRequest, access: Access) -> HttpResponse:
    return _ask(request, access, "remove", _member(request, access))


@require_POST
@_for(Role.OWNER)
def remove(request: HttpRequest, access: Access) -> HttpResponse:
    person = _member(request, access)
    members.remove(access, person)
    return _sheet(request, access, said=f"{person.display_name} is no longer on this trip.")


@require_GET
@_for(Role.OWNER)
def ask_to_hand_over(request: HttpRequest, access: Access) -> HttpResponse:
    return _ask(request, access, "hand_over", _member(request, access))


@require_POST
@_for(Role.OWNER)
def hand_over(request: HttpRequest, access: Access) -> HttpResponse:
    person = _member(request, access)
    members.hand_over(access, person)
    return _sheet(request, access, said=f"{person.display_name} now owns this trip, and you are an editor.")


@require_GET
@_for(Role.VIEWER)
def ask_to_leave(request: HttpRequest, access: Access) -> HttpResponse:
    return _ask(request, access, "leave", access.user)


@require_POST
@_for(Role.VIEWER)
def leave(request: HttpRequest, access: Access) -> HttpResponse:
    members.remove(access, access.user)
    messages.success(request, f"You have left “{access.trip.title}”.")
    is_htmx = "HX-Request" in request.headers
    return HttpResponseClientRedirect(reverse("home")) if is_htmx else redirect("home")


@require_POST
@_for(Role.OWNER)
def open_link(request: HttpRequest, access: Access) -> HttpResponse:
    links.turn_on(access)
    return _sheet(request, access, opened=True)


@require_POST
@_for(Role.OWNER)
def close_link(request: HttpRequest, access: Access) -> HttpResponse:
    links.turn_off(access)
    return _sheet(request, access, said="The public link is off, and will never work again.")
