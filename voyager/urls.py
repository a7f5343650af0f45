from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView

from voyager import admins, views

admin.site.site_header = admin.site.site_title = "Voyager admin"

urlpatterns = [
    path("", views.home, name="home"),
    path("accounts/", include("trips.accounts.urls")),
    path("first-admin/<str:token>/", admins.become_first, name="first_admin"),
    path("favicon.ico", login_not_required(RedirectView.as_view(url="/static/img/logo.svg"))),
    path("admin/login/", admins.sign_in),
    path("admin/", admin.site.urls),
]

websocket_urlpatterns: list[Any] = []
