"""A drop by email: at most once, and with a way to stop them."""

import logging
from contextlib import suppress
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPSenderRefused
from urllib.parse import urlencode

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.urls import reverse
from django.utils import timezone

from trips.accounts.models import User
from trips.alerts import watching, wording
from trips.alerts.models import Drop
from trips.exports.text import printable

logger = logging.getLogger(__name__)

STALE_AFTER = timedelta(hours=12)
_SALT = "trips.alerts.unsubscribe"


def send_due() -> int:
    """How many the mail server took."""
    due = Drop.objects.filter(email_due=True)
    wanted = watching.running().filter(by_email=True)
    due.exclude(watch__in=wanted, at__gt=timezone.now() - STALE_AFTER).update(email_due=False)
    sent = 0
    for drop in due.select_related("watch__user", "watch__trip"):
        connection = get_connection()
        try:
            connection.open()
        except OSError as error:
            _log(error)
            break
        try:
            sent += _send(drop, _message(drop, connection))
        finally:
            with suppress(OSError):
                connection.close()
    return sent


def unsubscribe_url(user: User) -> str:
    # In a parameter called `token`, which the log's formatter hides.
    token = signing.Signer(salt=_SALT).sign(str(user.pk))
    return f"{settings.VOYAGER_SITE_URL}{reverse('alerts:unsubscribe')}?{urlencode({'token': token})}"


def subscriber(token: str) -> int | None:
    """The id of the user whose link it is."""
    try:
        return int(signing.Signer(salt=_SALT).unsign(token))
    except signing.BadSignature:
        return None


def _send(drop: Drop, message: EmailMessage) -> bool:
    """It is struck off first, so a crash can lose an email but never repeat one."""
    row = Drop.objects.filter(pk=drop.pk)
    if not row.filter(email_due=True).update(email_due=False):
        return False
    try:
        message.send()
    except OSError as error:
        _log(error)
        if isinstance(error, SMTPRecipientsRefused | SMTPSenderRefused | SMTPDataError):
            row.update(email_due=True)  # the server said no, so nothing went
        return False
    return True


def _message(drop: Drop, connection: BaseEmailBackend) -> EmailMessage:
    watch, site = drop.watch, settings.VOYAGER_SITE_URL
    unsubscribe = unsubscribe_url(watch.user)
    paragraphs = [
        wording.news(drop),
        f"Quoted on {drop.at.day} {drop.at:%B at %H:%M} UTC. {wording.NEXT_STEP}",
        f"Open {watch.trip.title}: {site}{watch.trip.get_absolute_url()}",
        f"Your price alerts: {site}{reverse('alerts:list')}",
        f"You asked Voyager to watch this price. Stop these emails: {unsubscribe}",
    ]
    return EmailMessage(
        subject=" ".join(printable(wording.headline(drop)).split()),
        body="\n\n".join(map(printable, paragraphs)) + "\n",
        to=[watch.user.email],
        connection=connection,
        headers={
            "List-Unsubscribe": f"<{unsubscribe}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",
        },
    )


def _log(error: OSError) -> None:
    # Only the kind of failure: a mail server's reply can quote the address.
    logger.error("A price alert could not be emailed (%s). Check EMAIL_URL.", type(error).__name__)
