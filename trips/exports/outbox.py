"""Itineraries that wait for a worker. They are rows, so neither Redis nor a worker can take one with it.

A mail server can't be asked whether it has had an email. So one that may have gone is never sent again, and
its sender is told instead.
"""

from contextlib import suppress
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPSenderRefused

from django.core.mail import EmailMessage, get_connection
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from trips import notices
from trips.access import Access, access_trip
from trips.exports import mail
from trips.locking import locked
from trips.models import QueuedEmail

TRIES = 4
BETWEEN_TRIES = timedelta(minutes=2)  # also how long a worker has, before another takes over
_NOT_SENT = "Your email to {} couldn't be sent. Try again, or download the PDF."
_IN_DOUBT = "Your email to {} was cut off as it left, and may not have arrived. Ask before you send it again."


def add(access: Access, address: str) -> None:
    QueuedEmail.objects.create(trip=access.trip, sender=access.user, address=address, due_at=timezone.now())


def send_due() -> None:
    """Safe to run twice, even at once."""
    while email := QueuedEmail.objects.filter(due_at__lte=timezone.now()).order_by("due_at").first():
        unclaimed = _row(email).filter(handed_over=email.handed_over)
        email.tries += 1
        if unclaimed.update(tries=email.tries, due_at=timezone.now() + BETWEEN_TRIES):
            _try(email)


def _try(email: QueuedEmail) -> None:
    if email.handed_over or email.tries > TRIES:
        return _give_up(email, _IN_DOUBT if email.handed_over else _NOT_SENT)
    try:
        message = mail.compose(access_trip(email.sender, email.trip_id), email.address)
        _hand_over(email, message)
    except Http404:
        _row(email).delete()  # its sender has left the trip
    except OSError as error:
        mail.log_failure(error)
        if isinstance(error, SMTPRecipientsRefused | SMTPSenderRefused | SMTPDataError):
            _row(email).update(handed_over=False)  # the server said no, so nothing went
    return None


def _hand_over(email: QueuedEmail, message: EmailMessage) -> None:
    message.connection = connection = get_connection()
    connection.open()
    try:
        if _row(email).update(handed_over=True):
            message.send()
            _row(email).delete()
    finally:
        with suppress(OSError):
            connection.close()


def _give_up(email: QueuedEmail, words: str) -> None:
    with locked(email.trip_id):
        if _row(email).delete()[0]:
            notices.post(email.trip_id, words.format(email.address), to=email.sender)


def _row(email: QueuedEmail) -> QuerySet[QueuedEmail]:
    """Empty once another worker has taken over."""
    return QueuedEmail.objects.filter(pk=email.pk, tries=email.tries)
