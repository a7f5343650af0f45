"""What redaction alters, and what it misses: `python benchmarks/redaction.py FOLDER`.

FOLDER has `.jsonl` files of travel requests, each line with a `text` or a `query`. At most 1% may be altered,
for an account whose passengers are called after towns and months. Recall is measured on
`redaction_cases.txt`, which a model wrote; the time, on hostile texts of two lengths.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from datetime import date
from pathlib import Path
from time import perf_counter

import django

from providers.orders import PassengerDetails

TARGET = 0.01
# Placeholders, and no real people.
NAMES = [
    ("Zoë", "Quillfeather"),
    ("Paris", "Exämple"),
    ("May", "Austin"),
    ("Florence", "O'Testa"),
    ("Diego Luis", "Muestra-Núñez"),
]
HOSTILE = [
    "4",
    "4111 ",
    "+1 2",
    "a@",
    "a.",
    "0 ",
    "passport no ",
    "GB82 ",
    "call 1",
    "May ",
    "Diego ",
    " ",
    "P<",
]


def passengers() -> dict[str, PassengerDetails]:
    rest = {"born_on": date(1990, 1, 1), "email": "someone@example.com", "phone": "+442079460000"}
    return {
        f"[Passenger {number}]": PassengerDetails(
            title="ms", gender="f", given_name=given, family_name=family, **rest
        )
        for number, (given, family) in enumerate(NAMES, start=1)
    }


def requests_in(folder: Path) -> list[str]:
    files = sorted(folder.glob("*.jsonl"))
    rows = [
        json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines() if line
    ]
    return [row.get("text") or row["query"] for row in rows]


def cases() -> list[tuple[str, list[str]]]:
    """Each sentence, and the details in it."""
    lines = Path(__file__).with_name("redaction_cases.txt").read_text(encoding="utf-8").splitlines()
    return [(re.sub("[{}]", "", line), re.findall("{(.*?)}", line)) for line in lines if line[:1] not in "#"]


def is_gone(detail: str, redacted: str) -> bool:
    """No word or group of digits of it is left."""
    return set(re.findall(r"\w{3,}", detail)).isdisjoint(re.findall(r"\w{3,}", redacted))


def measure(folder: Path) -> bool:
    from agent.privacy.redactor import Redactor

    redact, requests = Redactor(passengers()).text, requests_in(folder)
    altered = [text for text in requests if redact(text) != text]
    for text in altered:
        print(f"Altered: {text}\n     to: {redact(text)}")
    details = [(detail, redact(text)) for text, hidden in cases() for detail in hidden]
    missed = [redacted for detail, redacted in details if not is_gone(detail, redacted)]
    for redacted in missed:
        print(f"Missed: {redacted}")
    print(f"{len(altered)} of {len(requests)} requests altered: {len(altered) / len(requests):.2%}")
    print(
        f"{len(details) - len(missed)} of {len(details)} details found: {1 - len(missed) / len(details):.1%}"
    )
    for length in (20_000, 80_000):
        timings = []
        for piece in HOSTILE:
            began = perf_counter()
            redact(piece * (length // len(piece)))
            timings.append((perf_counter() - began, piece))
        print("Slowest of {:,} hostile characters: {:.2f} s, for {!r}".format(length, *max(timings)))
    return len(altered) <= TARGET * len(requests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(DJANGO_SETTINGS_MODULE="voyager.settings", VOYAGER_DATA_DIR=scratch)
        django.setup()
        sys.exit(not measure(folder))


if __name__ == "__main__":
    main()
