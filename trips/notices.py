"""How the layers below the conversation say something in it."""

from django.db import transaction

from trips import events
from trips.accounts.models import User
from trips.models import Notice


@transaction.atomic
def post(trip_id: str, text: str, *, to: User | None = None, speaker: str = "Voyager", tab: str = "") -> None:
    notice = Notice.objects.create(trip_id=trip_id, recipient=to, speaker=speaker, text=text, tab=tab)
    events.publish(trip_id, events.NOTICE_POSTED, notice_id=notice.pk)
