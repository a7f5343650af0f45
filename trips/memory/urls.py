from django.urls import path

from trips.memory import views

app_name = "memory"

urlpatterns = [
    path("", views.everything, name="list"),
    path("add/<slug:kind>/", views.add_or_edit, name="add"),
    path("<slug:fact_id>/", views.add_or_edit, name="edit"),
    path("<slug:fact_id>/delete/", views.delete, name="delete"),
    path("<slug:fact_id>/undo/", views.undo, name="undo"),
]
