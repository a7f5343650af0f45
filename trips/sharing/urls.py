from django.urls import include, path

from trips.sharing.views import joining, public, sheet

app_name = "sharing"

_in_the_sheet = [
    path("", sheet.sheet, name="sheet"),
    path("invite/", sheet.invite, name="invite"),
    path("revoke/", sheet.revoke, name="revoke"),
    path("role/", sheet.set_role, name="set_role"),
    path("remove/", sheet.remove, name="remove"),
    path("remove/ask/", sheet.ask_to_remove, name="ask_to_remove"),
    path("hand-over/", sheet.hand_over, name="hand_over"),
    path("hand-over/ask/", sheet.ask_to_hand_over, name="ask_to_hand_over"),
    path("leave/", sheet.leave, name="leave"),
    path("leave/ask/", sheet.ask_to_leave, name="ask_to_leave"),
    path("link/on/", sheet.open_link, name="open_link"),
    path("link/off/", sheet.close_link, name="close_link"),
]

urlpatterns = [
    path("trips/<slug:trip_id>/share/", include(_in_the_sheet)),
    # voyager.logs hides what follows /join/ and /shared/.
    path("join/", joining.arrive, name="arrive"),
    path("join/<slug:token>/", joining.invitation, name="invitation"),
    path("shared/<slug:token>/", public.public, name="public"),
]
