"""Writing, deleting and reading comments. Any member may comment, a viewer too."""

import re
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied

from trips import events
from trips.access import Access, Role
from trips.accounts import limits
from trips.locking import locked
from trips.models import Trip
from trips.opinions.models import LONGEST_TITLE, Comment
from trips.opinions.subjects import Subject, subjects_in
from trips.planning.plan import PlanError

LONGEST = 1000
MOST_EACH = 300  # for one person on one trip, so that nobody can use up the others' room
MOST_A_MINUTE = 15
GONE = "That is no longer in the trip."

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Thread:
    subject: Subject
    comments: list[Comment]


def threads(trip: Trip) -> dict[str, Thread]:
    """Those with comments: in the plan's order, then those whose subject has left it."""
    said: dict[str, list[Comment]] = {}
    for comment in trip.comments.select_related("author"):
        said.setdefault(comment.subject, []).append(comment)
    subjects = subjects_in(trip.stored_plan) if said else {}
    subjects |= {key: _as_it_was(said[key][-1]) for key in said if key not in subjects}
    return {key: Thread(subject, said[key]) for key, subject in subjects.items() if key in said}


def thread(trip: Trip, key: str) -> Thread | None:
    said = list(trip.comments.filter(subject=key).select_related("author"))
    subject = subjects_in(trip.stored_plan).get(key) or (_as_it_was(said[-1]) if said else None)
    return Thread(subject, said) if subject else None


def add(access: Access, key: str, text: str) -> Comment:
    trip, text = access.trip, _UNPRINTABLE.sub("", text).strip()
    if not text:
        raise PlanError("Write something first.")
    if len(text) > LONGEST:
        raise PlanError(f"A comment holds up to {LONGEST:,} characters, and this one has {len(text):,}.")
    if (found := thread(trip, key)) is None:
        raise PlanError(f"{GONE} Copy your comment to its day instead.")
    if not limits.allow("comment", str(access.user.pk), limit=MOST_A_MINUTE, seconds=60):
        raise PlanError(f"You can post {MOST_A_MINUTE} comments a minute. Wait a moment, then post it again.")
    with locked(trip.pk):
        if trip.comments.filter(author=access.user).count() >= MOST_EACH:
            raise PlanError(f"You can have {MOST_EACH} comments on a trip. Delete some of yours first.")
        comment = trip.comments.create(
            author=access.user,
            subject=key,
            kind=found.subject.kind,
            title=found.subject.title[:LONGEST_TITLE],
            day_number=found.subject.day_number,
            text=text,
        )
        events.publish(trip.pk, events.TRIP_CHANGED)
    return comment


def delete(access: Access, comment_id: int) -> None:
    """One that has gone already is no error: its author and the owner may both have pressed Delete."""
    with locked(access.trip.pk):
        if comment := access.trip.comments.filter(pk=comment_id).first():
            if comment.author_id != access.user.pk and access.role is not Role.OWNER:
                raise PermissionDenied("Only its author or the trip's owner can delete a comment.")
            comment.delete()
            events.publish(access.trip.pk, events.TRIP_CHANGED)


def _as_it_was(comment: Comment) -> Subject:
    return Subject(comment.subject, comment.kind, comment.title, comment.day_number, is_gone=True)
