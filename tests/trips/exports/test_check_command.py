import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from providers.offers import Receipt
from tests.trips.exports.files import bare, encoded
from tests.trips.planning.builders import (
    BARCELONA,
    NOW,
    barcelona_week,
    stay,
)
from trips.exports.tripfile import dump


@pytest.fixture
def run(tmp_path):
    def run(document, *options):
        path, out = tmp_path / "trip.json", StringIO()
        path.write_bytes(encoded(document))
        try:
            call_command("check_trip", str(path), *options, stdout=out)
        except SystemExit as stop:
            return stop.code, out.getvalue()
        return 0, out.getvalue()

    return run


def test_errors_exit_with_1(run):
    status, report = run(bare(title="Trip\x1b[2J"))
    assert status == 1
    assert "No stay for 10 to 17 May. [no_bed]" in report
    assert "\x1b" not in report


@pytest.mark.parametrize(("today", "rules"), [("2027-01-01", []), ("2027-01-02", ["expired_offer"])])
def test_warnings_exit_with_0_and_today_sets_the_clock(run, today, rules):
    receipt = Receipt(source="test", expires_at=NOW + timedelta(days=7, hours=1))
    document = dump(barcelona_week(stay(BARCELONA, "05-10", "05-17", receipt=receipt)), now=NOW)
    status, report = run(document, "--json", "--today", today)
    assert status == 0
    assert [finding["rule"] for finding in json.loads(report)["findings"]] == rules


def test_an_unreadable_file_exits_with_2(run, tmp_path):
    with pytest.raises(CommandError, match="stops: is missing") as broken:
        run({"format": 1})
    with pytest.raises(CommandError, match="No such file") as absent:
        call_command("check_trip", str(tmp_path / "absent.json"))
    assert broken.value.returncode == absent.value.returncode == 2
