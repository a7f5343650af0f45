import re

import pytest

from tests.releases import RELEASES, interface
from tests.servers import CHECKOUT


def documented(*pages):
    return {word for page in pages for word in re.findall(r"[\w-]+", (CHECKOUT / page).read_text())}


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.version)
def test_all_that_a_release_offered_is_still_there(release):
    assert set(release.interface.read_text().splitlines()) - set(interface.lines()) == set()


def test_every_setting_is_in_the_manual():
    # The manual gives SerpApi's quotas, and says how the others are named.
    named = {re.sub(r"_\w+(_[A-Z]+_QUOTA)", r"_SERPAPI\1", name) for name in interface.settings()}
    assert named - documented("docs/settings.md", "docs/deploying/limits.md") == set()


def test_every_command_and_flag_is_in_the_manual():
    words = {word for command in interface.commands() for word in command.split()}
    assert words - documented("docs/interface.md") == set()
