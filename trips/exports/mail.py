"""The itinerary by email."""

import logging

from django.core.mail import EmailMessage

from trips.access import Access
from trips.accounts.limits import allow
from trips.exports.formats import FORMATS
from trips.exports.saved import Exports
from trips.exports.text import printable, text_of

logger = logging.getLogger(__name__)

SENDER_HOURLY, SENDER_DAILY, RECIPIENT_DAILY = 5, 20, 10
_HOUR, _DAY = 3600, 86400


def refusal(access: Access, address: str) -> str:
    """Count one email, and say why it can't be sent, if it can't."""
    sender = str(access.user.pk)
    if not allow("email-hourly", sender, limit=SENDER_HOURLY, seconds=_HOUR):
        return f"You can send {SENDER_HOURLY} emails an hour. Try again later, or download the PDF."
    if not allow("email-daily", sender, limit=SENDER_DAILY, seconds=_DAY):
        return f"You can send {SENDER_DAILY} emails a day. Try again tomorrow, or download the PDF."
    if not allow("email-to", address.casefold(), limit=RECIPIENT_DAILY, seconds=_DAY):
        return "That address has had enough emails from Voyager for today."
    return ""


def send(access: Access, address: str) -> bool:
    """Whether the mail server took it."""
    message = compose(access, address)
    try:
        message.send()
    except OSError as error:
        log_failure(error)
        return False
    return True


def log_failure(error: OSError) -> None:
    # Only the kind of failure: a mail server's reply can quote the address.
    logger.error("An itinerary could not be emailed (%s). Check EMAIL_URL.", type(error).__name__)


def compose(access: Access, address: str) -> EmailMessage:
    exports = Exports(access)
    document = exports.document
    attached = "The PDF is attached, with a file that adds the trip to a calendar."
    message = EmailMessage(
        subject=" ".join(printable(f"Itinerary: {document.title} {document.dates}").split()),
        body=f"{access.user.email} sent you this trip from Voyager. {attached}\n\n{text_of(document)}\n",
        to=[address],
        reply_to=[access.user.email],
    )
    for extension in ("pdf", "ics"):
        media_type = FORMATS[extension].media_type.partition(";")[0]
        message.attach(exports.name(extension), exports.content(extension), media_type)
    return message
