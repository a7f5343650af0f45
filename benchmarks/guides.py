"""BM25 against hybrid retrieval: `python benchmarks/guides.py [--models FOLDER] [--misses]`.

It needs the `embeddings` extra, and two recorded Wikivoyage pages in `../shared/data`, which aren't in this
repository. `guide_questions.tsv` has model-written, model-labelled questions, fixed before any was run: the
corpus, parts of the headings that answer it ("=" before a whole heading, "-" for none), and the question.
"""

import argparse
import math
import os
import statistics
import tempfile
import time
from pathlib import Path

import django

QUESTIONS = Path(__file__).with_name("guide_questions.tsv")
RECORDED = Path(__file__).resolve().parents[2] / "shared/data/replies/wikivoyage"
PAGES = {"Boston": "boston.wikitext", "Tokyo/Roppongi": "tokyo_roppongi.wikitext"}
NO_PASSAGE = "-"


def load() -> None:
    from providers import atlas
    from providers.knowledge import embeddings, fetching
    from providers.sources.wikivoyage._wikitext import Article
    from providers.sources.wikivoyage.guides import page_of

    for title, name in PAGES.items():
        page = page_of(Article(title, (RECORDED / name).read_text(encoding="utf-8")))
        fetching.store(atlas.find(title.partition("/")[0]).place, [page])
    started = time.perf_counter()
    if not (count := embeddings.index()):
        raise SystemExit("Install the embeddings extra first.")
    print(f"Embedded {count} passages in {time.perf_counter() - started:.0f} s")


def headings(corpus: str, question: str, *, hybrid: bool) -> list[str]:
    from providers import atlas
    from providers.knowledge import guides, retrieval
    from providers.knowledge.models import Collection

    if corpus == "Policies":
        return [hit.passage.heading for hit in retrieval.search(question, Collection.POLICIES, hybrid=hybrid)]
    return [each.heading for each in guides.answers(question, atlas.find(corpus).place, hybrid=hybrid)]


def outcomes(labels: str, found: list[str]) -> dict[str, bool]:
    if labels == NO_PASSAGE:
        return {"right refusal": not found, "right outcome": not found}
    right = [any(label == f"={each}" or label in each for label in labels.split("|")) for each in found]
    first = any(right[:1])
    return {"top-1": first, "top-3": any(right), "wrongly refused": not found, "right outcome": first}


def sign_test(wins: int, losses: int) -> float:
    """McNemar's exact test, two-sided."""
    tail = sum(math.comb(wins + losses, k) for k in range(min(wins, losses) + 1))
    return min(1, 2 * tail / 2 ** (wins + losses))


def report(name: str, pairs: list[list[dict[str, bool]]]) -> None:
    print(name)
    for measure in ("top-1", "top-3", "wrongly refused", "right refusal", "right outcome"):
        met = [(words[measure], hybrid[measure]) for words, hybrid in pairs if measure in words]
        p = sign_test(met.count((False, True)), met.count((True, False)))
        words, hybrid = map(sum, zip(*met, strict=True))
        print(f"    {measure}: BM25 {words}, hybrid {hybrid}, of {len(met)} (p = {p:.3f})")


def measure(*, show_misses: bool) -> None:
    results: dict[str, list[list[dict[str, bool]]]] = {"Guides": [], "Policies": []}
    seconds: dict[bool, list[float]] = {False: [], True: []}
    for line in QUESTIONS.read_text(encoding="utf-8").splitlines():
        corpus, labels, question = line.split("\t")
        pair = []
        for hybrid in (False, True):
            started = time.perf_counter()
            found = headings(corpus, question, hybrid=hybrid)
            seconds[hybrid].append(time.perf_counter() - started)
            pair.append(outcomes(labels, found))
            if show_misses and not pair[-1]["right outcome"]:
                print(f"{'hybrid' if hybrid else 'BM25'}: {question} {found[:1]}, not {labels}")
        results["Policies" if corpus == "Policies" else "Guides"].append(pair)
    for name, pairs in (results | {"All": results["Guides"] + results["Policies"]}).items():
        report(name, pairs)
    print(
        "Median ms: BM25 {:.0f}, hybrid {:.0f}".format(
            *(1000 * statistics.median(s) for s in seconds.values())
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--models", type=Path, help="A folder that has the model. Without it, it is downloaded."
    )
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="voyager.settings", VOYAGER_DATA_DIR=folder)
        os.environ.update(DATABASE_URL="", REDIS_URL="")  # blank, so that no `.env` can name real ones
        if options.models:
            (Path(folder) / "models").symlink_to(options.models.resolve())
        django.setup()
        from voyager import database

        database.migrate_if_embedded()
        load()
        measure(show_misses=options.misses)


if __name__ == "__main__":
    main()
