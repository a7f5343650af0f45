"""The page of what is remembered, and the Undo on a card."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from trips.memory import profile
from trips.memory.facts import Kind
from trips.memory.forms import FactForm
from trips.memory.models import Fact
from trips.planning.plan import PlanError
from trips.views.reading import traveller


@never_cache
@require_safe
def everything(request: HttpRequest) -> HttpResponse:
    facts = profile.facts_of(traveller(request)).select_related("trip").defer("trip__document")
    context = {
        "facts": sorted(facts, key=lambda fact: Kind.values.index(fact.kind)),
        "kinds": Kind.choices,
        "most": profile.MOST_FACTS,
    }
    return render(request, "memory/list.html", context)


@sensitive_post_parameters()
@never_cache
@require_http_methods(["GET", "POST"])
def add_or_edit(request: HttpRequest, kind: str = "", fact_id: str = "") -> HttpResponse:
    fact = _own(request, fact_id) if fact_id else None
    if not fact and kind not in Kind.values:
        raise Http404("No such kind of fact.")
    data = request.POST if request.method == "POST" else None
    form = FactForm(Kind(fact.kind if fact else kind), data, fact.trait if fact else None)
    if form.is_valid():
        try:
            if fact:
                profile.edit(fact, form.trait)
            else:
                profile.remember(traveller(request), form.trait)
        except PlanError as error:
            form.add_error("value", str(error))
        else:
            messages.success(request, f"Remembered: {form.trait.label}.")
            return redirect("memory:list")
    return render(request, "memory/form.html", {"form": form, "fact": fact})


@require_POST
def delete(request: HttpRequest, fact_id: str) -> HttpResponse:
    profile.forget(traveller(request), [_own(request, fact_id)])
    messages.success(request, "Forgotten. Trips that you have already begun keep their own brief.")
    return redirect("memory:list")


@require_POST
def undo(request: HttpRequest, fact_id: str) -> HttpResponse:
    profile.undo(traveller(request), fact_id)
    return render(request, "memory/fact_card.html")


def _own(request: HttpRequest, fact_id: str) -> Fact:
    return get_object_or_404(profile.facts_of(traveller(request)), pk=fact_id)
