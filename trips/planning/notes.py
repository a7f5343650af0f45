"""The travellers' own words, on the trip and on its items."""

from dataclasses import replace

from trips.planning.plan import Change, Kind, Plan

LONGEST_TRIP_NOTES = 5000
LONGEST_ITEM_NOTE = 500


def note_trip(plan: Plan, text: str) -> Change:
    return Change(replace(plan, notes=text), "Saved the trip's notes")


def note_item(plan: Plan, item_id: str, text: str) -> Change:
    item = plan.item(item_id)
    # Re-planning drops what nobody chose, note and all. But a chosen restaurant leaves the food allowance.
    keep = bool(text) and (item.kind is Kind.VISIT or item.placeholder)
    noted = replace(item, note=text, chosen=item.chosen or keep)
    items, ideas = (tuple(noted if one is item else one for one in some) for some in (plan.items, plan.ideas))
    summary = f"{'Saved' if text else 'Cleared'} the note on {item.title}"
    return Change(replace(plan, items=items, ideas=ideas), summary)
