"""The first inputs of seed 0. `python -m benchmarks.fuzz TARGET --replay NUMBER` repeats one that fails."""

import pytest

from tests.bad_input.pages import Site
from tests.bad_input.targets import PARSERS, through


def hold(target):
    for number in range(target.examples):
        try:
            target.check(target.input(0, number))
        except Exception as error:
            error.add_note(f"Input {number} of {target.name}")
            raise


@pytest.mark.parametrize("target", PARSERS, ids=lambda target: target.name)
def test_a_parser_keeps_its_promise(target):
    hold(target)


def test_the_site_keeps_its_promises(transactional_db):
    for target in through(Site()):
        hold(target)
