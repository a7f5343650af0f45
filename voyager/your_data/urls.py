from django.urls import path

from voyager.your_data import views

app_name = "your_data"
urlpatterns = [
    path("", views.download, name="download"),
    path("delete/", views.delete, name="delete"),
]
