from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from providers.knowledge import cap, sections
from providers.knowledge.models import CAP_SLUG, Policy


@require_safe
def policies(request: HttpRequest) -> HttpResponse:
    listed = [
        (each, dict.fromkeys((part.anchor, part.heading) for part in each.passages.all() if part.heading))
        for each in Policy.objects.defer("body").prefetch_related("passages")
    ]
    return render(request, "knowledge/policies.html", {"policies": listed})


@require_safe
def policy(request: HttpRequest, slug: str) -> HttpResponse:
    shown = get_object_or_404(Policy, slug=slug)
    context = {
        "policy": shown,
        "sections": sections.split(shown.body),
        "cap": cap.statement() if slug == CAP_SLUG else "",
    }
    return render(request, "knowledge/policy.html", context)
