"""Specialists' findings, kept with the trip's notes and apart from the travellers' own words."""

from dataclasses import replace

from trips.planning.plan import Change, Memo, Plan, PlanError

MOST_MEMOS = 12
MOST_SOURCES = 8
LONGEST_MEMO = 3000
LONGEST_TOPIC = 100


def keep(plan: Plan, memo: Memo) -> Change:
    """First in the list, in place of an earlier one on its topic. The oldest makes room."""
    rest = [old for old in plan.memos if (old.by, old.topic.casefold()) != (memo.by, memo.topic.casefold())]
    return Change(replace(plan, memos=(memo, *rest)[:MOST_MEMOS]), f"Kept the {memo.by.role}'s note")


def remove(plan: Plan, memo_id: str) -> Change:
    gone = next((memo for memo in plan.memos if memo.id == memo_id), None)
    if gone is None:
        raise PlanError("That note is no longer in the trip.")
    rest = tuple(memo for memo in plan.memos if memo is not gone)
    return Change(replace(plan, memos=rest), f"Removed the {gone.by.role}'s note")


def lines_of(memo: Memo) -> list[str]:
    """As plain text, with who found it and when."""
    day = f"{memo.found_at.day} {memo.found_at:%B %Y}"
    sources = [f"Sources: {' '.join(memo.sources)}"] if memo.sources else []
    return [f"{memo.topic} (found by Voyager's {memo.by.role}, {day})", *memo.text.splitlines(), *sources]
