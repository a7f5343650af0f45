"""A real server with an https address, spoken to as its proxy would, and the files that deploy one."""

import json
import re
import runpy
import shlex
from ipaddress import ip_network

import httpx
import pytest
import yaml
from celery.bin.celery import celery
from django.core.management import CommandError, call_command, get_commands, load_command_class
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.servers import CHECKOUT, serving_this
from voyager.serving import deployment
from voyager.settings import security

SITE = "https://trips.example.com"
PRODUCTION = {"VOYAGER_SITE_URL": SITE, "VOYAGER_TRUSTED_PROXIES": "127.0.0.1"}
PROXIED = {"Host": "trips.example.com", "X-Forwarded-Proto": "https"}
LIMIT = 3

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def server(tmp_path_factory, django_db_setup):
    """On the tests' database, which it only reads."""
    folder = tmp_path_factory.mktemp("public")
    own = {"VOYAGER_DATA_DIR": folder, "VOYAGER_REQUESTS_PER_MINUTE": LIMIT}
    with serving_this(folder / "log", **PRODUCTION, **own) as server:
        yield server


@pytest.fixture(scope="module")
def http(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        yield client


def test_djangos_deployment_checks_pass_once_the_address_is_https(settings, monkeypatch):
    with pytest.raises(CommandError, match="SECURE_SSL_REDIRECT"):
        call_command("check", "--deploy", "--tag=security", "--fail-level=WARNING")
    for name, value in (PRODUCTION | {"VOYAGER_HSTS_PRELOAD": "1"}).items():
        monkeypatch.setenv(name, value)
    for name, value in runpy.run_path(security.__file__).items():
        if name.isupper():
            setattr(settings, name, value)
    call_command("check", "--deploy", "--fail-level=WARNING")
    assert settings.SILENCED_SYSTEM_CHECKS == []


def test_nothing_is_restored_under_a_running_server(server, settings, tmp_path):
    """The server has a folder of its own, which the test's process doesn't hold."""
    settings.VOYAGER_DATA_DIR = server.data_dir
    with pytest.raises(CommandError, match="Stop it first"):
        call_command("restore", tmp_path / "backup.zip", "--replace")


def test_it_keeps_browsers_on_https_and_the_uninvited_out(server, http):
    assert http.get("/accounts/login/").headers["Location"] == f"{SITE}/accounts/login/"
    page = http.get("/accounts/signup/", headers=PROXIED)
    assert "is by invitation" in page.text
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert "Secure" in page.headers["Set-Cookie"]
    assert f"{SITE}/first-admin/" in server.output()


def test_each_client_has_a_limit_that_no_header_escapes(http):
    def status(forwarded):
        return http.get("/offline/", headers=PROXIED | {"X-Forwarded-For": forwarded}).status_code

    assert [status(f"198.51.100.{n}, 192.0.2.7") for n in range(LIMIT + 1)] == [200] * LIMIT + [429]
    assert status("192.0.2.8") == 200


@pytest.mark.parametrize("path", ["/health/", "/ready/"])
def test_a_probe_needs_no_host_or_scheme_and_has_no_limit(http, path):
    for _ in range(LIMIT + 1):
        answer = http.get(path, headers={"Host": "10.1.2.3:8000"})
        assert (answer.status_code, answer.json()) == (200, {"status": "ok"})


def test_only_its_own_pages_open_a_socket(server):
    def opens(origin):
        address = f"{server.url.replace('http', 'ws')}/trips/0/socket/"
        try:
            with connect(
                address, origin=origin, additional_headers={"X-Forwarded-Proto": "https"}, proxy=None
            ):
                return True
        except InvalidStatus:
            return False

    assert opens(SITE)
    assert not any(
        map(opens, ["http://trips.example.com", f"{SITE}:8443", "https://example.com", server.url])
    )


@pytest.mark.parametrize("host", ["example.com", "::"])
def test_a_host_that_is_no_address_is_named(host):
    with pytest.raises(CommandError, match="--host takes an IPv4 address"):
        call_command("serve", "--host", host)


def test_https_with_no_proxy_is_refused_rather_than_redirected_for_ever(settings):
    settings.SECURE_SSL_REDIRECT = True
    with pytest.raises(CommandError, match="Set VOYAGER_TRUSTED_PROXIES"):
        call_command("serve")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DEBUG", True),
        ("SECRET_KEY", "secret"),
        ("ALLOWED_HOSTS", ["*"]),
        ("VOYAGER_SITE_URL", "http://127.0.0.1:8000"),
        ("VOYAGER_TRUSTED_PROXIES", [ip_network("0.0.0.0/0")]),
    ],
)
def test_a_mistake_is_named_by_its_setting(settings, name, value):
    settings.VOYAGER_SITE_URL = SITE
    setattr(settings, name, value)
    (mistake,) = deployment.mistakes()
    assert name in mistake


def test_the_containers_use_commands_and_settings_that_exist(http):
    dockerfile, compose = (CHECKOUT / "Dockerfile").read_text(), (CHECKOUT / "compose.yaml").read_text()
    services = yaml.safe_load(compose)["services"]
    default = re.search(r"^CMD (.*)", dockerfile, re.MULTILINE)[1]
    ours = [each for each in services.values() if "build" in each]
    for program, *words in [
        json.loads(default),
        *(shlex.split(e["command"]) for e in ours if "command" in e),
    ]:
        if program == "voyager":
            command = load_command_class(get_commands()[words[0]], words[0])
            command.create_parser(program, words[0]).parse_args(words[1:])
        else:
            options, (name, *rest), _ = celery.make_parser(celery.context_class(celery)).parse_args(words)
            subcommand = celery.commands[name]
            _, unknown, _ = subcommand.make_parser(celery.context_class(subcommand)).parse_args(rest)
            assert (program, options["app"], unknown) == ("celery", "voyager", [])

    source = "".join(path.read_text() for path in (CHECKOUT / "voyager").rglob("*.py"))
    for name in {*re.findall(r"VOYAGER_\w+", dockerfile), *(n for each in ours for n in each["environment"])}:
        assert f'"{name}"' in source, name
    proxy = services["proxy"]["environment"]
    assert set(re.findall(r"{\$(\w+)}", (CHECKOUT / "Caddyfile").read_text())) == set(proxy)
    webs = [f"{name}:8000" for name, each in services.items() if each in ours and "command" not in each]
    assert proxy["WEB_SERVERS"].split() == webs
    assert http.get(re.search(r"'GET', '(.*?)'", dockerfile)[1]).status_code == 200
