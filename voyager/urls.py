from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.templatetags.static import static
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from agent.confirmations import views as confirmations
from agent.consumers import TripConsumer
from agent.views import earlier_turns
from trips.views.exports import feed
from trips.views.today import current_trip
from trips.views.tripfile import import_trip
from voyager import celery  # noqa: F401 (views queue their jobs through it)
from voyager.pages import admins, offline, views

admin.site.site_header = admin.site.site_title = "Voyager admin"
handler500 = "voyager.serving.outages.server_error"

urlpatterns = [
    path("", views.home, name="home"),
    path("today/", current_trip, name="current_trip"),
    path("app.webmanifest", offline.manifest, name="manifest"),
    path("worker.js", offline.worker, name="worker"),
    path("offline/", offline.home, name="offline_home"),
    path("trips/new/", views.new_trip, name="new_trip"),
    path("trips/import/", import_trip, name="import_trip"),
    path("trips/<slug:trip_id>/", views.trip, name="trip"),
    path("trips/<slug:trip_id>/offline/", offline.trip_copy, name="offline_trip"),
    re_path(r"^trips/(?P<trip_id>[0-9a-f]+)/turns/(?P<last>[0-9]{1,18})/$", earlier_turns, name="turns"),
    path("trips/<slug:trip_id>/confirmation/", confirmations.paste, name="paste_confirmation"),
    path("trips/<slug:trip_id>/confirmation/read/", confirmations.read, name="read_confirmation"),
    path("trips/<slug:trip_id>/", include("trips.urls")),
    path("trips/<slug:trip_id>/bookings/", include("trips.bookings.urls")),
    path("passengers/", include("trips.passengers.urls")),
    path("", include("trips.sharing.urls")),
    path("", include("trips.opinions.urls")),
    path("", include("trips.expenses.urls")),
    path("", include("trips.alerts.urls")),
    path("memory/", include("trips.memory.urls")),
    path("your-data/", include("voyager.your_data.urls")),
    path("tastes/", include("trips.tastes.urls")),
    path("policies/", include("providers.knowledge.urls")),
    path("calendar/<slug:token>/trip.ics", feed, name="calendar_feed"),
    path("accounts/", include("trips.accounts.urls")),
    path("first-admin/<str:token>/", admins.become_first, name="first_admin"),
    path("favicon.ico", login_not_required(RedirectView.as_view(url=static("img/logo.svg")))),
    path("admin/login/", admins.sign_in),
    path("admin/", admin.site.urls),
]

_trip_socket: Any = TripConsumer.as_asgi()  # `path` is typed for views alone
websocket_urlpatterns = [path("trips/<slug:trip_id>/socket/", _trip_socket)]
