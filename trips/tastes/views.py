"""Seeing what was learned, switching learning off, and starting again."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_POST

from trips.tastes import store
from trips.views.reading import traveller


@require_GET
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "tastes/page.html")


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    enabled = request.POST.get("learning") == "on"
    store.switch(traveller(request).pk, enabled=enabled)
    return _back(request, f"Learning from your choices is {'on' if enabled else 'off'}.")


@require_POST
def reset(request: HttpRequest) -> HttpResponse:
    store.reset(traveller(request).pk)
    return _back(request, "Everything learned from your choices is forgotten.")


def _back(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return redirect(back if is_ours else reverse("tastes:page"))
