"""The thresholds of `benchmarks/sentences.py`, on all the off-topic lines and a spread of the rest."""

from collections import defaultdict

import pytest

from benchmarks import sentences
from tests.conftest import only_if_thorough


@pytest.mark.django_db(transaction=True)
@only_if_thorough
def test_the_thresholds_hold(shared_data):
    requests = sentences.cases_in(shared_data / "requests" / "sgd.jsonl")[::15]
    lines = sentences.cases_in(shared_data / "requests" / "clinc150.jsonl")
    off_topic = [line for line in lines if line["intent"] == "oos"]
    travel = [line for line in lines if line["intent"] != "oos"][::40]
    marks = defaultdict(list)
    for _, mark in sentences.marks(requests, off_topic + travel):
        marks[mark.measure].append(mark.right)
    shares = {measure: sum(rights) / len(rights) for measure, rights in marks.items()}
    assert len(shares) == 5
    assert min(shares.values()) >= sentences.TARGET, shares
