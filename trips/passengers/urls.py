from django.urls import path

from trips.passengers import views

app_name = "passengers"
urlpatterns = [
    path("", views.everyone, name="list"),
    path("add/", views.add_or_edit, name="add"),
    path("<slug:passenger_id>/", views.add_or_edit, name="edit"),
    path("<slug:passenger_id>/delete/", views.delete, name="delete"),
]
