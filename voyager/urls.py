from django.contrib import admin
from django.urls import URLPattern, include, path

from voyager import views

urlpatterns = [
    path("", views.home, name="home"),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]

websocket_urlpatterns: list[URLPattern] = []
