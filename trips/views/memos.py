"""Removing a specialist's note."""

from trips.planning import memos
from trips.planning.plan import Change, Plan
from trips.views.answers import Edit, changing


@changing
def remove(edit: Edit, plan: Plan) -> Change:
    return memos.remove(plan, edit["id"])
