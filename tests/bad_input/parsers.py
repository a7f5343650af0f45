"""What must hold of each parser that needs no database, whatever it is given."""

import json
import re
import tempfile
from dataclasses import replace
from datetime import UTC, date, datetime, time
from functools import cache
from itertools import pairwise
from pathlib import Path

import nh3
import opening_hours
from icalendar import Calendar
from pydantic import ValidationError

from agent import guardrail, markdown
from agent.confirmations.found import Found, forms_for
from agent.engines.offline.lanes import memory
from agent.engines.offline.understanding import understand
from agent.privacy.redactor import Redactor
from agent.privacy.spans import PLACEHOLDER
from agent.storable import storable_text
from providers import atlas
from providers.knowledge import files, sections
from providers.money import MAX_AMOUNT, Money, parse_amount
from providers.sources.wikivoyage._hours import read_hours
from providers.sources.written_prices import read_price
from tests.agent.offline.kit import NEW, planned
from tests.bad_input import seeds
from tests.trips.bookings.kit import DETAILS
from tests.trips.exports.files import encoded, with_item
from trips.exports import tripfile
from trips.exports.document import document_of
from trips.exports.formats import FORMATS
from trips.exports.tripfile.importing import imported
from trips.forms.fields import as_typed
from trips.planning.budget import budget_of
from trips.planning.checks import check
from trips.planning.findings import Level, Rule
from trips.planning.schedule.clock import DAY, HOUR
from trips.planning.schedule.hours import open_spans
from trips.planning.updates import BriefUpdate

NOW = datetime(2027, 1, 15, tzinfo=UTC)
TUESDAY = date(2027, 5, 11)


@cache
def _planned():
    return planned("Barcelona", "Valencia")


@cache
def _redactor():
    names = [("Zoë", "Quillfeather"), ("May", "Austin")]
    return Redactor(
        {
            f"[Passenger {number}]": replace(DETAILS, given_name=given, family_name=family)
            for number, (given, family) in enumerate(names, start=1)
        }
    )


def request(text):
    """Whatever is made of a message is an update that the planner takes, and quotes only what was said."""
    text = storable_text(text)
    for setting in (NEW, _planned()):
        BriefUpdate.model_validate(understand(text, setting).update)
    for call in memory.overhear(text).calls:
        assert call.arguments["quote"] in text


def redaction(text):
    """It only takes things out, says when it has, and takes out an address whatever came before it."""
    text = f"{storable_text(text)}\n\nWrite to zq@example.com"
    redacted = _redactor().redact(text)
    assert "zq@example" not in redacted.text
    assert "email" in redacted.kinds
    at = 0
    for kept in PLACEHOLDER.split(redacted.text):
        at = text.index(kept, at) + len(kept)


def reply(text):
    """An invented price is caught whatever follows it, and the page is given nothing that could run."""
    text = storable_text(text)
    evidence = guardrail.Evidence(amounts=(Money.of("3647.20", "USD"),), texts=(seeds.REPLIES[0],))
    assert "$77,123" in guardrail.correction(guardrail.check(f"The ferry is $77,123.\n\n{text}", evidence))
    html = markdown.to_html(text)
    assert set(re.findall(r"<(\w+)", html)) <= nh3.ALLOWED_TAGS - {"img"}


def hours(text):
    """The checker never finds a place shut when the scheduler, by its own reading, finds it open."""
    text = storable_text(text)
    spans = open_spans(text, atlas.find("Barcelona").place, TUESDAY) or ()
    assert all(0 <= start <= DAY and 0 <= end <= DAY for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    start = next((start for start, end in spans if end - start >= HOUR), None)
    clock = time(*divmod(start or 0, HOUR))
    visit = with_item(opening_hours=text, start=f"{TUESDAY}T{clock}", minutes=30)
    findings = check(tripfile.read(encoded(visit)), now=NOW)
    if start is not None and not re.search("sun|dawn|dusk", text):  # the scheduler's sun is a rough one
        assert not [each for each in findings if (each.rule, each.level) == (Rule.CLOSED, Level.ERROR)]


def written_hours(text):
    """A guide's hours become valid opening hours, or are unknown."""
    read = read_hours(text)
    assert read is None or opening_hours.validate(read)


def amount(text):
    """One that is read is in range, and is read the same from the form that shows it."""
    for currency in ("USD", "JPY", "KWD"):
        try:
            money = parse_amount(text, currency)
        except ValueError as refusal:
            assert re.search("is not an amount|too large", str(refusal))  # noqa: PT017
        else:
            assert 0 <= money.amount < MAX_AMOUNT
            assert parse_amount(as_typed(money), currency) == money


def written_price(text):
    """A guide's price is never made up from no number."""
    for country, meal in (("GB", False), ("CZ", True)):
        price = read_price(text, country, meal=meal)
        assert price is None or price.amount == 0 or re.search(r"\d", text)


def trip_file(document):
    trip_text(json.dumps(document))


def trip_text(text):
    """It is refused in a line, or else it is checked, comes back the same, and keeps its total on import."""
    try:
        plan = tripfile.read(text.encode(errors="surrogatepass"))
    except tripfile.TripFileError as refusal:
        assert len(str(refusal).encode()) < 1000  # noqa: PT017
        return
    written = tripfile.dump(plan, now=NOW)
    again = tripfile.dump(tripfile.read(encoded(written)), now=NOW)
    assert (again["items"], again["total"]) == (written["items"], written["total"])
    assert budget_of(imported(plan, now=NOW).plan).total == budget_of(plan).total


def calendar(document):
    """Any trip makes a calendar that can be read back, in which no text has become an event of its own."""
    try:
        trip = document_of(tripfile.read(encoded(document)), now=NOW)
    except tripfile.TripFileError:
        return
    made = {extension: FORMATS[extension].render(trip) for extension in ("ics", "csv", "md")}
    assert max(map(len, made["ics"].split(b"\r\n"))) <= 75
    events = Calendar.from_ical(made["ics"]).events
    dated = [entry for entry in trip.entries if entry.first_day]
    assert len({event["uid"] for event in events}) == (len(dated) or bool(trip.days))
    assert all(event.start <= event.end and not event.errors for event in events)


def confirmation(document):
    """Whatever Claude says that it found, the forms draw, with no price or reference that the text lacks."""
    try:
        found = Found.model_validate_json(json.dumps(document))
    except ValidationError:
        return
    for form in forms_for(found, seeds.CONFIRMATION, _planned().plan):
        str(form).encode()
        assert (form["reference"].value() or "") in seeds.CONFIRMATION
        assert (form["price"].value() or "") in seeds.CONFIRMATION.replace(",", "")


def guide(text):
    """An operator's guide is refused, or is cut into passages of a size that can be stored."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "lisbon.md")).write_bytes(text.encode(errors="surrogatepass"))
        try:
            _, read = files.read(path)
        except files.UnreadableError:
            return
    parts = sections.split(read.body)
    assert len({part.anchor for part in parts}) == len(parts)
    assert all(len(passage) <= sections.LONGEST_PASSAGE for part in parts for passage in part.passages())
