from django.urls import include, path

from trips.expenses import drawing, views
from trips.views import cards

app_name = "expenses"

_ROUTES = [
    path("form/", views.form, name="form"),
    path("save/", views.save, name="save"),
    path("delete/", views.delete, name="delete"),
    path("sheet/", views.sheet, name="sheet"),
    path("people/add/", views.add_people, name="add_people"),
    path("people/save/", views.save_person, name="save_person"),
    path("people/remove/", views.remove_person, name="remove_person"),
    path("currency/", views.set_currency, name="set_currency"),
    path("download/", views.download, name="download"),
    path("cards/<slug:card_id>/", cards.card, {"kind": drawing.CARD}, name="card"),
]
urlpatterns = [path("trips/<slug:trip_id>/expenses/", include(_ROUTES))]
