"""Two people with the same form open: the second to save is told, and may then save over the first."""

from collections.abc import Callable, Mapping

from django.utils.text import Truncator

from trips.planning import words
from trips.planning.plan import Plan
from trips.views.answers import Clash, Edit

LONGEST_QUOTE = 500


def refuse_to_overwrite(edit: Edit, read: Callable[[Plan], Mapping[str, object]]) -> None:
    """`read` gives what the form is about to replace, each part under the words that name it.

    A form may send the revision that it was drawn from (`seen`), the one at which typing started (`began`),
    and the one of which a refusal has already told its sender (`told`).
    """
    known = [number for number in map(edit.number, ("seen", "began")) if number is not None]
    if not known:
        return
    since = max(min(known), edit.number("told") or 0)
    revisions = edit.access.trip.revisions.select_related("author").order_by("-number")
    latest, first = revisions.first(), revisions.filter(number=since).first()
    if latest is None or first is None or latest == first:
        return
    now, then = read(latest.stored_plan), read(first.stored_plan)
    changed = [name for name in now if now[name] != then.get(name)]
    if not changed:
        return
    author = latest.author
    for revision in revisions.filter(number__gt=since).iterator(chunk_size=10):
        if read(revision.stored_plan) != now:
            break
        author = revision.author
    who = "You" if author == edit.access.user else author.display_name if author else "Someone"
    text = now[changed[0]] if len(changed) == 1 else None
    quoted = f" It is now “{Truncator(text).chars(LONGEST_QUOTE)}”." if text and isinstance(text, str) else ""
    raise Clash(
        f"{who} changed {words.listing(changed)} while you were writing, so nothing was saved.{quoted} "
        "Save again to replace that with yours.",
        latest.number,
    )
