from django.urls import path

from trips.alerts import views

app_name = "alerts"
urlpatterns = [
    path("alerts/", views.index, name="list"),
    path("alerts/<int:watch_id>/", views.change, name="change"),
    path("alerts/unsubscribe/", views.unsubscribe, name="unsubscribe"),
    path("trips/<slug:trip_id>/alerts/sheet/", views.sheet, name="sheet"),
    path("trips/<slug:trip_id>/alerts/save/", views.save, name="save"),
]
