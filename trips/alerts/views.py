from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from trips.access import Access
from trips.alerts import comparing, mail, watching, wording
from trips.alerts.forms import WatchForm
from trips.alerts.models import Watch
from trips.planning.plan import Item, PlanError
from trips.views.answers import Invalid, valid
from trips.views.reading import Reading, access_for, traveller


@require_GET
def sheet(request: HttpRequest, trip_id: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    try:
        item = reading.trip.plan.item(request.GET.get("id", ""))
    except PlanError as error:
        return HttpResponse(reading.draw("trips/refused.html", problem=error), headers={"HX-Reswap": "none"})
    watch = watching.find(reading.access, item)
    start = {
        "target": watch.target.amount if watch and watch.target else None,
        "by_email": watch.by_email if watch else watching.wants_email(reading.access.user),
    }
    form = WatchForm(_currency(reading.access, item), initial=start)
    return HttpResponse(reading.draw("alerts/sheet.html", item=item, watch=watch, form=form))


@require_POST
def save(request: HttpRequest, trip_id: str) -> HttpResponse:
    """Viewers too: a watch changes nothing in the trip."""
    access = access_for(request, trip_id)
    try:
        summary = _save(request, access, access.trip.plan.item(request.POST.get("id", "")))
    except PlanError as error:
        context = {"problem": str(error), "form": error.form if isinstance(error, Invalid) else None}
        return HttpResponse(render_to_string("trips/problems.html", context))
    html = Reading(access.refreshed()).draw("trips/done.html", summary=summary)
    return HttpResponse(html, headers={"HX-Trigger": "saved"})


def _save(request: HttpRequest, access: Access, item: Item) -> str:
    if "stop" in request.POST:
        if watch := watching.find(access, item):
            watching.stop(watch)
        return "Stopped watching that price"
    said = valid(WatchForm(_currency(access, item), request.POST)).cleaned_data
    watch = watching.start(access, item.id, said["target"], by_email=said["by_email"])
    return f"You'll be told when {wording.aim(watch)}"


def _currency(access: Access, item: Item) -> str:
    return item.offer.price.currency if item.offer and item.offer.price else access.trip.plan.currency


@require_GET
def index(request: HttpRequest) -> HttpResponse:
    user = traveller(request)
    watching.tidy(user.watches.all())
    watches = user.watches.select_related("trip").defer("trip__document").prefetch_related("points", "drops")
    context = {
        "watches": watches.order_by(F("ended_at").desc(nulls_first=True), "ends_at", "pk"),
        "locale": user.locale,
        "most": watching.MOST_WATCHES,
        "percent": comparing.WORTH_TELLING,
    }
    return render(request, "alerts/list.html", context)


@require_POST
def change(request: HttpRequest, watch_id: int) -> HttpResponse:
    watch = get_object_or_404(Watch, pk=watch_id, user=traveller(request))
    if "stop" in request.POST:
        watching.stop(watch)
        messages.success(request, "That watch and its history are deleted.")
    else:
        watch.by_email = request.POST.get("email") == "on"
        watch.save(update_fields=["by_email"])
        messages.success(request, f"Emails about that price are {'on' if watch.by_email else 'off'}.")
    return redirect("alerts:list")


@csrf_exempt  # a mail program's one-click POST has only the link, which is the proof
@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest) -> HttpResponse:
    user_id = mail.subscriber(request.GET.get("token", ""))
    is_done = bool(user_id and request.method == "POST")
    if is_done:
        Watch.objects.filter(user=user_id).update(by_email=False)
    context = {"is_valid": bool(user_id), "is_done": is_done}
    return render(request, "alerts/unsubscribe.html", context, status=200 if user_id else 404)
