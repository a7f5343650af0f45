from django.urls import include, path

from trips.accounts import invitations, views

urlpatterns = [
    path("", views.preferences, name="account"),
    # voyager.logs hides what follows /join/.
    path("join/<slug:token>/", invitations.follow, name="sign_up_invitation"),
    path("", include("allauth.urls")),
]
