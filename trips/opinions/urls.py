from django.urls import path

from trips.opinions import views

app_name = "opinions"

_THREAD = "trips/<slug:trip_id>/comments/<slug:key>/"
urlpatterns = [
    path(_THREAD, views.thread, name="thread"),
    path(f"{_THREAD}said/", views.said, name="said"),
    path(f"{_THREAD}add/", views.comment, name="comment"),
    path(f"{_THREAD}<int:comment_id>/delete/", views.delete, name="delete"),
    path("trips/<slug:trip_id>/vote/", views.vote, name="vote"),
]
