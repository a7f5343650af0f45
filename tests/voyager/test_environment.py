import logging
import os

import pytest
from django.core.exceptions import ImproperlyConfigured

from voyager import environment, logs


@pytest.fixture
def folders(tmp_path, monkeypatch):
    checkout, data, elsewhere = folders = [tmp_path / name for name in ("checkout", "data", "elsewhere")]
    for folder in folders:
        folder.mkdir()
    monkeypatch.setattr(os, "environ", {"VOYAGER_DATA_DIR": str(data), "A": "environment"})
    monkeypatch.setattr(environment, "CHECKOUT", checkout)
    monkeypatch.chdir(elsewhere)
    return folders


def test_the_environment_beats_the_checkout_which_beats_the_data_folder(folders):
    for folder, names in zip(folders, ["AB", "ABC", "ABCD"], strict=True):
        (folder / ".env").write_text("".join(f"{name}={folder.name}\n" for name in names))
    environment.load()
    assert [environment.text(name) for name in "ABCD"] == ["environment", "checkout", "data", ""]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("line", "value"),
    [("B=x#1", "x#1"), ("B = x  # why", "x"), ('export B="x y"', "x y"), ("B='${A}'", "${A}"), ("B=", "")],
)
def test_dotenv_as_people_write_it(folders, line, value, encoding):
    (folders[0] / ".env").write_bytes(f"{line}\r\n".encode(encoding))
    environment.load()
    assert environment.text("B") == value


def test_an_unreadable_dotenv_is_named(folders):
    (folders[0] / ".env").write_bytes(b"B=caf\xe9")
    with pytest.raises(ImproperlyConfigured, match=r"\.env"):
        environment.load()


def test_the_secret_is_made_once_and_kept_private(tmp_path):
    path = tmp_path / "secret"
    secret = environment.kept_secret(path)
    assert len(secret) >= 50
    assert environment.kept_secret(path) == secret
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "line",
    ["/first-admin/{}/", "/accounts/password/reset/key/{}/", "/search?q=a&api_key={}", "redis://:{}@cache/0"],
)
def test_logs_hide_secrets_in_addresses(line):
    record = logging.makeLogRecord({"msg": "Failed: %s", "args": (line.format("s3cret"),)})
    assert "s3cret" not in logs.Formatter().format(record)
    assert "[hidden]" in logs.Formatter().format(record)
