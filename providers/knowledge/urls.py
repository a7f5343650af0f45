from django.urls import path

from providers.knowledge import views

app_name = "knowledge"
urlpatterns = [
    path("", views.policies, name="policies"),
    path("<slug:slug>/", views.policy, name="policy"),
]
