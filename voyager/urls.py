from django.contrib import admin
from django.urls import URLPattern, include, path

from voyager import admins, views

admin.site.site_header = admin.site.site_title = "Voyager admin"

urlpatterns = [
    path("", views.home, name="home"),
    path("accounts/", include("trips.accounts.urls")),
    path("first-admin/<str:token>/", admins.become_first, name="first_admin"),
    path("admin/login/", admins.sign_in),
    path("admin/", admin.site.urls),
]

websocket_urlpatterns: list[URLPattern] = []
