"""How well the example policies answer: `python benchmarks/policies.py [--held-out]`.

`policy_questions.tsv` has model-written, model-labelled questions, each after the passages that answer it,
or "-" if none does. Odd lines are for tuning, and their misses are printed. Even lines are held out: only
their rates are shown, and only when asked for.
"""

import argparse
import os
import tempfile
from pathlib import Path

import django

QUESTIONS = Path(__file__).with_name("policy_questions.tsv")
NO_PASSAGE = "-"


def cited(question: str) -> str:
    from providers.knowledge.models import Collection
    from providers.knowledge.retrieval import search

    hits = search(question, Collection.POLICIES, limit=1)
    return f"{hits[0].passage.document.slug}#{hits[0].passage.anchor}" if hits else NO_PASSAGE


def report(name: str, lines: list[str], *, show_misses: bool) -> None:
    cases = [(labels.split(), text, cited(text)) for labels, text in (line.split("\t") for line in lines)]
    answerable = [(right, found) for right, _, found in cases if right != [NO_PASSAGE]]
    outcomes = {
        "right passage": [found in right for right, found in answerable],
        "answerable, but refused": [found == NO_PASSAGE for _, found in answerable],
        "right refusal": [found == NO_PASSAGE for right, _, found in cases if right == [NO_PASSAGE]],
    }
    for measure, met in outcomes.items():
        print(f"{name}, {measure}: {sum(met)} of {len(met)}, {sum(met) / len(met):.0%}")
    for right, question, found in cases:
        if show_misses and found not in right:
            print(f"    {question}: {found}, not {right[0]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true")
    options = parser.parse_args()
    lines = QUESTIONS.read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="voyager.settings", VOYAGER_DATA_DIR=folder, VOYAGER_OFFLINE="1"
        )
        os.environ.update(DATABASE_URL="", REDIS_URL="")  # blank, so that no `.env` can name real ones
        django.setup()
        from voyager import database

        database.migrate_if_embedded()
        report("Tuning half", lines[::2], show_misses=True)
        if options.held_out:
            report("Held-out half", lines[1::2], show_misses=False)


if __name__ == "__main__":
    main()
