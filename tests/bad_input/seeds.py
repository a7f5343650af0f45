"""Realistic input for the fuzzer to damage. Model-written, with made-up details."""

import json
import re
from pathlib import Path

from agent.evals import cases
from tests.trips.exports.files import bare

_ROOT = Path(__file__).parents[2]

REQUESTS = [label.say for case in cases.load() for label in case.turns]
PERSONAL = [
    *re.sub("[{}]", "", (_ROOT / "benchmarks/redaction_cases.txt").read_text(encoding="utf-8")).splitlines(),
    "Zoë Quillfeather and May Austin fly to Austin in May, with Mrs QUILLFEATHER/ZOE",
]
REPLIES = [
    "The trip comes to **$3,647.20**, which is $352.80 under your $4,000. These are sample prices.",
    "I've booked Hotel Example for 8 nights at €120-150 a night. Your reference is QX7P2L.",
    "Flights from MAD to BCN cost two hundred and fifty euros each, or about 1.2k for all 4 of you.",
    "Nothing is cancelled yet: press Approve, and you get 1 150,32 kr back by 2027-05-10 at 14:30.",
    "| Day | Cost |\n|---|---|\n| 1 | ¥12,000 |\n\n> - [Tickets](https://example.com/a?b=1) are `KWD 1.250`",
    "1. Between 90 and 110 USD, six thousand in all\n2. _No charge_ was made &amp; it's refunded",
]
OPENING_HOURS = [
    "Tu-Su 10:00-19:00",
    "Mo-Fr 09:00-13:00,15:00-18:30; Sa, Su 10:00-16:00; PH off",
    "Apr-Oct: 08:00-20:00; Nov 01-Mar 31: Mo-Sa 09:00-17:00; Dec 25 off",
    "Fr,Sa 18:00-02:00",
    "(sunrise+01:00)-sunset",
    'Su[1] 10:00-14:00 "by appointment"; week 01-20/2 We 09:00+',
    "2027 May 01-2027 Sep 30 10:00-18:00; easter -2 days off; PH +1 day off",
    "24/7",
]
WRITTEN_HOURS = [
    "Tu-Su 10AM-7PM, closed M",
    "Daily 09:00-13:00 and 15:00-18:30 (last entry 30 min before closing)",
    "Apr-Oct: M-F 8.30am to noon; 1 Nov-31 Mar: Sa Su 10:00-midnight",
    "Open 24 hours",
]
AMOUNTS = ["1,150.32", "1.150,32", "1 150,32", "12,50", "1'000", "1,00,000", "0.125", "4000", "€12"]
WRITTEN_PRICES = ["€12, children €6", "Adults £8.50; under 16 free", "Mains 120-180 Kč", "Free", "1 500 yen"]
TRIP_FILES = [bare(), json.loads((_ROOT / "tests/trips/exports/format-1.json").read_text(encoding="utf-8"))]
GUIDES = [
    "---\nplace: Lisbon\ntitle: Notes\nurl: https://example.com\n---\n# Lisbon\n\n## Eat\nSardines.",
    "Lisbon\n======\n\nGet around\n----------\nTram 28 is slow. It costs €3.\n\n### Tips ###\n- Walk\n- Rest",
]

CONFIRMATION = "Booking QX7P2L. IB 3012, Madrid to Barcelona, 8 May 2027. Hotel Example. Total EUR 1,150.32"
_BOOKING = {"reference": "QX7P2L", "price": "1,150.32", "currency": "EUR"}
_WAY = {"origin": "MAD", "destination": "BCN", "day": "2027-05-08", "departs": "9:15", "service": "IB 3012"}
_WAY |= {"arrival_day": "2027-05-08", "arrives": "10:35"}
_TABLE = {"name": "Dinner", "is_meal": True, "day": "2027-05-09", "starts": "20:00", "ends": "22:00"}
FOUND_IN_CONFIRMATION = {
    "journeys": [_BOOKING | {"mode": "flight", "out": _WAY, "back": None}],
    "stays": [_BOOKING | {"name": "Hotel Example", "check_in": "2027-05-08", "check_out": "2027-05-16"}],
    "activities": [_BOOKING | _TABLE],
}
FRAMES = [
    {"action": "send", "message": "What is the total?", "HEADERS": {"HX-Request": "true"}},
    {"action": "retry", "turn": 1, "engine": "offline"},
    {"action": "stop"},
]
