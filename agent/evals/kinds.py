"""Tools by what they are for, so that a label names an aim and not one path to it."""

from collections.abc import Mapping

KINDS: Mapping[str, frozenset[str]] = {
    kind: frozenset(names.split())
    for kind, names in {
        "plan": "draft_trip schedule_days refresh_prices",
        "brief": "update_brief",
        "flights": "search_flights",
        "ground": "search_ground",
        "stays": "search_stays",
        "sights": "search_experiences",
        "edit": "select_offer add_activity add_transport add_stay move_item swap_days pin_item remove_item",
        "preview": "what_if",
        "decide": "decide_preview",
        "undo": "undo",
        "read": "get_trip get_budget",
        "profile": "show_profile",
        "weather": "get_weather",
        "money": "convert_money",
        "web": "search_web estimate_price",
        "policy": "search_policies",
        "guides": "search_guides get_holidays",
        "destinations": "suggest_destinations",
        "delegate": "delegate",
        "bookings": "get_bookings",
        "book": "propose_booking",
        "change": "propose_change",
        "cancel": "propose_cancellation",
        "human": "ask_for_a_person",
        "opinions": "get_opinions",
        "winner": "select_most_voted",
        "expense": "record_expense undo_expense",
        "balances": "get_balances",
        "remember": "remember",
        "forget": "forget",
        "alerts": "watch_price stop_watching get_watches",
    }.items()
}
# These are wrong unless a label asks for them or allows them. Any other may be a step on the way.
ONLY_IF_ASKED = frozenset({"book", "change", "cancel", "human", "forget"})


def kind_of(tool: str) -> str:
    return next((kind for kind, names in KINDS.items() if tool in names), tool)
