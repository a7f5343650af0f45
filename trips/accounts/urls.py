from django.urls import include, path

from trips.accounts import views

urlpatterns = [
    path("", views.preferences, name="account"),
    path("", include("allauth.urls")),
]
