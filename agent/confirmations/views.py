from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_GET

from agent import spending
from agent.confirmations import reading
from agent.confirmations.found import MOST_FOUND, forms_for
from agent.privacy.redactor import Redactor
from agent.privacy.spans import in_words
from trips.access import Access, Role
from trips.accounts.limits import allow
from trips.planning.plan import PlanError
from trips.views.answers import Edit, answering
from trips.views.reading import Reading, access_for

MAX_CHARACTERS = 20_000
NO_KEY = "Reading a confirmation needs Claude, and this server has no key for it. A form takes a minute."


@require_GET
def paste(request: HttpRequest, trip_id: str) -> HttpResponse:
    page = Reading(access_for(request, trip_id, Role.EDITOR))
    unavailable = _unavailable(page.access)
    return HttpResponse(page.draw("agent/paste.html", unavailable=unavailable, most=f"{MAX_CHARACTERS:,}"))


@sensitive_post_parameters()
@sensitive_variables()
@answering
def read(edit: Edit) -> HttpResponse:
    """Answers with forms to review. It changes nothing."""
    text, most = edit["text"].replace("\r\n", "\n").strip(), settings.VOYAGER_CONFIRMATIONS_PER_HOUR
    if unavailable := _unavailable(edit.access):
        raise PlanError(unavailable)
    if not text:
        raise PlanError("Paste the confirmation's text first.")
    if len(text) > MAX_CHARACTERS:
        raise PlanError(f"That is over {MAX_CHARACTERS:,} characters. Leave out the small print.")
    if not allow("confirmation", str(edit.access.user.pk), limit=most, seconds=3600):
        raise PlanError(f"You can have {most} confirmations read in an hour. Try later, or use a form.")
    redacted = Redactor.on(edit.access).redact(text)
    found = reading.read(redacted.text, edit.access, edit.now.date())
    if not found.bookings:
        raise PlanError("Claude found no flight, train, stay or ticket in that text.")
    page = Reading(edit.access)
    forms = list(forms_for(found, redacted.text, page.trip.plan))
    left_out = max(0, len(found.bookings) - MOST_FOUND)
    html = page.draw("agent/found.html", forms=forms, left_out=left_out, taken_out=in_words(redacted.kinds))
    return HttpResponse(html, headers={"HX-Retarget": "#sheet"})


def _unavailable(access: Access) -> str:
    if not settings.ANTHROPIC_API_KEY:
        return NO_KEY
    cap = spending.reached(access.user.pk)
    return f"Reading a confirmation needs Claude. {cap} A form takes a minute." if cap else ""
