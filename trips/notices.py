"""How the layers below the conversation say something in it."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.text import Truncator

from trips import events
from trips.access import Access
from trips.accounts.models import User
from trips.models import Notice

MAX_CHARS = 3000


@transaction.atomic
def post(
    trip_id: str,
    text: str,
    *,
    to: User | None = None,
    about: User | None = None,
    speaker: str = "Voyager",
    tab: str = "",
) -> None:
    """Plain text, for `to` alone or else for every member. `tab` names a tab of the trip's page.

    One that names a member gives them as `about`, so that it goes with their account.
    """
    text = Truncator(text.replace("\0", "")).chars(MAX_CHARS)
    notice = Notice.objects.create(
        trip_id=trip_id, recipient=to, about=about, speaker=speaker, text=text, tab=tab
    )
    events.publish(trip_id, events.NOTICE_POSTED, notice_id=notice.pk)


def shown_to(access: Access) -> QuerySet[Notice]:
    """Newest first."""
    theirs = Q(recipient=None) | Q(recipient=access.user)
    return access.trip.notices.filter(theirs).order_by("-created_at", "-pk")
