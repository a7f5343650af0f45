from django.urls import path

from trips.tastes import views

app_name = "tastes"
urlpatterns = [
    path("", views.page, name="page"),
    path("switch/", views.switch, name="switch"),
    path("reset/", views.reset, name="reset"),
]
