"""Under /trips/<trip_id>/."""

from django.urls import path, re_path

from trips.destinations.actions import plan_destination
from trips.views import (
    actions,
    arranging,
    cards,
    compare,
    comparing,
    exports,
    memos,
    own,
    panels,
    sheets,
    today,
    tripfile,
)

app_name = "trips"

_ACTIONS = {
    "select": actions.select,
    "plan_destination": plan_destination,
    "remove": actions.remove,
    "pin": actions.pin,
    "shelve": actions.shelve,
    "replan": actions.replan,
    "repair": actions.repair,
    "refresh_prices": actions.refresh_prices,
    "rename": actions.rename,
    "undo": actions.undo,
    "apply_preview": actions.apply_preview,
    "discard_preview": actions.discard_preview,
    "save_brief": actions.save_brief,
    "save_allowances": actions.save_allowances,
    "search": actions.search,
    "search_other": comparing.search_other,
    "compare_dates": comparing.compare_dates,
    "try_dates": comparing.try_dates,
    "set_status": actions.set_status,
    "delete": actions.delete,
    "move": sheets.move,
    "reorder": arranging.reorder,
    "nudge": arranging.nudge,
    "swap": arranging.swap,
    "save_note": arranging.save_note,
    "remove_memo": memos.remove,
    "add_activity": sheets.add_activity,
    "set_departure": sheets.set_departure,
    "add_journey": own.add_journey,
    "add_stay": own.add_stay,
    "add_reservation": own.add_reservation,
    "set_price": own.set_price,
    "forget_price": own.forget_price,
}

urlpatterns = [
    path("tabs/<slug:name>/", panels.panel, name="panel"),
    path("file/", tripfile.download, name="trip_file"),
    path("export/", exports.sheet, name="export_sheet"),
    path("export/trip.<slug:extension>", exports.download, name="export"),
    path("export/email/", exports.email, name="email_trip"),
    path("export/feed/open/", exports.open_feed, name="open_feed"),
    path("export/feed/close/", exports.close_feed, name="close_feed"),
    path("compare/", compare.compare, name="compare"),
    path("today/", today.today, name="today"),
    path("weather/", panels.weather, name="weather"),
    path("nearby/", arranging.nearby, name="nearby"),
    path("revisions/", panels.revisions, name="revisions"),
    path("forms/<slug:name>/", sheets.sheet, name="sheet"),
    path("budget/", cards.card, {"kind": "budget"}, name="budget"),
    path("memory/<slug:card_id>/", cards.card, {"kind": "memory"}, name="memory"),
    path("previews/<slug:card_id>/", cards.card, {"kind": "preview"}, name="preview"),
    re_path(
        r"^destinations/(?P<card_id>[0-9]{1,18})/$", cards.card, {"kind": "destinations"}, name="destinations"
    ),
    re_path(r"^listings/(?P<card_id>[0-9]{1,18})/$", cards.card, {"kind": "listing"}, name="listing"),
    re_path(r"^listings/(?P<card_id>[0-9]{1,18})/more/$", cards.more, name="more"),
    *(path(f"{name.replace('_', '-')}/", view, name=name) for name, view in _ACTIONS.items()),
]
