from typing import cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_GET, require_http_methods

from trips.accounts.models import User
from trips.passengers import roster
from trips.passengers.forms import PassengerForm
from trips.passengers.models import Passenger
from trips.planning.plan import PlanError


@never_cache
@require_GET
@sensitive_variables()
def everyone(request: HttpRequest) -> HttpResponse:
    passengers = [(each, each.details_if_readable) for each in _owner(request).passengers.all()]
    return render(request, "passengers/list.html", {"passengers": passengers, "most": roster.MOST_PASSENGERS})


@sensitive_post_parameters()
@never_cache
@require_http_methods(["GET", "POST"])
@sensitive_variables()
def add_or_edit(request: HttpRequest, passenger_id: str | None = None) -> HttpResponse:
    passenger = _own(request, passenger_id) if passenger_id else None
    details = passenger.details_if_readable if passenger else None
    form = PassengerForm(
        request.POST if request.method == "POST" else None,
        initial=PassengerForm.initial_from(details) if details else {"email": _owner(request).email},
    )
    if form.is_valid():
        try:
            if passenger:
                roster.edit(passenger, form.details)
            else:
                passenger = roster.add(_owner(request), form.details)
        except PlanError as error:
            form.add_error(None, str(error))
        else:
            # No name here: messages travel in a cookie.
            messages.success(request, f"Saved. In conversations, this is {passenger}.")
            return redirect(_way_back(request))
    page = {"form": form, "passenger": passenger, "back": _way_back(request)}
    return render(request, "passengers/form.html", page)


@never_cache
@require_http_methods(["GET", "POST"])
@sensitive_variables()
def delete(request: HttpRequest, passenger_id: str) -> HttpResponse:
    passenger = _own(request, passenger_id)
    if request.method == "GET":
        page = {"passenger": passenger, "details": passenger.details_if_readable}
        return render(request, "passengers/delete.html", page)
    try:
        roster.delete(passenger)
    except PlanError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "Their details are deleted.")
    return redirect("passengers:list")


def _owner(request: HttpRequest) -> User:
    return cast(User, request.user)


def _own(request: HttpRequest, passenger_id: str) -> Passenger:
    return get_object_or_404(_owner(request).passengers.all(), pk=passenger_id)


def _way_back(request: HttpRequest) -> str:
    asked = request.GET.get("next", "")
    is_safe = asked.startswith("/") and url_has_allowed_host_and_scheme(asked, allowed_hosts=None)
    return asked if is_safe else reverse("passengers:list")
