"""The one list of what is fuzzed, for the seeded tests and for benchmarks/fuzz.py."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from django.conf import settings

from agent.confirmations.views import MAX_CHARACTERS
from agent.markdown import LONGEST_TEXT
from providers.knowledge.models import LONGEST_DOCUMENT
from tests.bad_input import mutation, parsers, seeds
from trips.exports.tripfile import MAX_BYTES
from trips.planning.checks.hours import MAX_HOURS_LENGTH


@dataclass(frozen=True)
class Target:
    make: Callable[[Random], object]
    check: Callable[[object], None]  # raises if what must hold doesn't
    examples: int  # in the test suite

    @property
    def name(self):
        return self.check.__name__

    def input(self, seed, number):
        return self.make(Random(f"{self.name} {seed} {number}"))


def _texts(examples, longest):
    return lambda random: mutation.text(random, examples, longest)


def _documents(examples):
    return lambda random: mutation.document(random, random.choice(examples))


def _frame(random):
    if random.randrange(2):
        return json.dumps(mutation.document(random, random.choice(seeds.FRAMES)))
    return (
        mutation.text(random, list(map(json.dumps, seeds.FRAMES)), 60_000).encode(errors="replace").decode()
    )


_message = _texts(seeds.REQUESTS, settings.VOYAGER_MAX_MESSAGE_CHARS)

PARSERS = [
    Target(_message, parsers.request, 15),
    Target(_texts(seeds.PERSONAL, MAX_CHARACTERS), parsers.redaction, 25),
    Target(_texts(seeds.REPLIES, LONGEST_TEXT), parsers.reply, 20),
    Target(_texts(seeds.OPENING_HOURS, MAX_HOURS_LENGTH), parsers.hours, 30),
    Target(_texts(seeds.WRITTEN_HOURS, 1000), parsers.written_hours, 40),
    Target(_texts(seeds.AMOUNTS, 100), parsers.amount, 40),
    Target(_texts(seeds.WRITTEN_PRICES, 300), parsers.written_price, 40),
    Target(_documents(seeds.TRIP_FILES), parsers.trip_file, 25),
    Target(_texts(list(map(json.dumps, seeds.TRIP_FILES)), MAX_BYTES), parsers.trip_text, 15),
    Target(_documents(seeds.TRIP_FILES), parsers.calendar, 15),
    Target(_documents([seeds.FOUND_IN_CONFIRMATION]), parsers.confirmation, 10),
    Target(_texts(seeds.GUIDES, LONGEST_DOCUMENT), parsers.guide, 10),
]


def through(site):
    return [
        Target(site.damaged_request, site.form, 14),
        Target(_documents(seeds.TRIP_FILES), site.upload, 3),
        Target(_message, site.message, 2),
        Target(_frame, site.frame, 6),
    ]
