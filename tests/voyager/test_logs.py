"""What an operator sees: log lines and spans, from a real server and a real worker."""

import json
import logging
import runpy
import sys
import threading
from collections import Counter

import pytest
from django.core.exceptions import ImproperlyConfigured

from agent import log_context, telemetry
from providers.queries import WebQuery
from tests.remote import Traveller
from tests.servers import TEST_REDIS_URL, running, serving_this, this_installation, wait_for
from tests.standins.claude import KEY, ClaudeStandIn, Error, Reply, call
from tests.standins.collector import CollectorStandIn
from trips import searches
from voyager.logs import Formatter, JsonFormatter, log_thread_failure

LIKE_A_CARD = "4111111111111111"


def lines_of(log, message=None):
    lines = [json.loads(line) for line in log.read_text().split("\n")[:-1] if line.startswith("{")]
    return [line for line in lines if message in (None, line["message"])]


def record(message, error=None, **extra):
    return logging.makeLogRecord(
        {"msg": message, "levelname": "ERROR", "exc_info": error and (type(error), error, None), **extra}
    )


@pytest.mark.django_db(transaction=True)
def test_a_server_tells_of_requests_and_turns_and_of_nothing_that_was_said(tmp_path, settings):
    with ClaudeStandIn() as claude, CollectorStandIn() as collector:
        claude.script(
            Reply(call("zanzibar"), call("delegate", specialist="researcher", task="Zanzibar")),
            Reply(call("describe_place", place="Zanzibar")),
            Reply("Zanzibar is warm."),
            Reply("Go to Zanzibar."),
            Error(403, "permission_error", "Not Zanzibar"),
        )
        # Nothing is sent on a timer, so whatever arrives was flushed on exit.
        environment = claude.environment | collector.environment | {"OTEL_BSP_SCHEDULE_DELAY": 600_000}
        with serving_this(log := tmp_path / "log", VOYAGER_LOG_FORMAT="json", **environment) as server:
            ana = Traveller(server.url).sign_up("ana@example.com")
            started = ana.post("/", message="Zanzibar, please")
            trip, request_id = started.url.path, started.history[0].headers["X-Request-ID"]
            wait_for(lambda: lines_of(log, "Turn ended"), server.process, log)
            with ana.socket(trip) as socket:
                socket.send("send", message="More of Zanzibar")
                wait_for(lambda: lines_of(log, "Turn ended")[1:], server.process, log)
            wait_for(lambda: lines_of(log, "Socket closed"), server.process, log)
            given, refused = (
                ana.http.get(server.url + path, headers={"X-Request-ID": sent}).headers["X-Request-ID"]
                for path, sent in [
                    ("/shared/zanzibar/?q=zanzibar", LIKE_A_CARD),
                    ("/zanzibar", 'a "zanzibar"'),
                ]
            )
            wait_for(lambda: refused in log.read_text(), server.process, log)

    requests = {line["request_id"]: line for line in lines_of(log, "Request")}
    assert [requests[request_id][name] for name in ("method", "route", "status")] == ["POST", "/", 302]
    assert given == LIKE_A_CARD
    assert requests[given]["route"].startswith("/shared/<")
    assert (len(refused), requests[refused]["route"], requests[refused]["status"]) == (32, None, 404)

    (done, failed), (closed,) = lines_of(log, "Turn ended"), lines_of(log, "Socket closed")
    assert (done["outcome"], done["model_calls"], done["tool_calls"]) == ("done", 4, 3)
    assert (done["request_id"], done["trip_id"]) == (request_id, trip.split("/")[2])
    assert done["output_tokens"] == sum(usage["output_tokens"] for usage in claude.usages)
    assert (failed["outcome"], failed["request_id"]) == ("failed", closed["request_id"])
    (warning,) = (line for line in lines_of(log) if "permission_error" in line["message"])
    assert warning["turn_id"] == failed["turn_id"]

    turn, chat = "invoke_agent voyager", f"chat {settings.VOYAGER_MODEL}"
    specialist = (turn, "execute_tool delegate", "invoke_agent researcher")
    first = [span for span in collector.spans if span.trace == done["trace_id"]]
    assert Counter(map(collector.lineage, first)) == {
        (turn,): 1,
        (turn, chat): 2,
        (turn, "execute_tool unknown"): 1,
        specialist[:2]: 1,
        specialist: 1,
        (*specialist, chat): 2,
        (*specialist, "execute_tool describe_place"): 1,
    }
    assert first[-1].attributes["gen_ai.usage.input_tokens"] == done["input_tokens"] > 0
    assert first[-1].attributes["service.name"] == "voyager"
    errors = {span.name: span.attributes["error.type"] for span in collector.spans if span.failed}
    assert errors == {"execute_tool unknown": "tool_error", chat: "403 permission_error", turn: "failed"}

    everything = (log.read_bytes() + b"".join(request.body for request in collector.requests)).lower()
    assert not [
        word for word in ("zanzibar", "ana@", KEY, "/first-admin/") if word.lower().encode() in everything
    ]


@pytest.mark.skipif(not TEST_REDIS_URL, reason="A Celery worker needs VOYAGER_TEST_REDIS_URL.")
@pytest.mark.django_db(transaction=True)
def test_a_job_is_logged_under_the_request_that_queued_it(tmp_path):
    from voyager.celery import app

    with log_context.bound(request_id="from-a-page"):
        job = app.send_task("voyager.tasks.warm_cache", ["zanzibar"])
    app.send_task("voyager.tasks.prune")
    celery = [sys.executable, "-m", "tests.guarded", "celery.__main__", "-A", "voyager", "-q"]
    worker = [*celery, "worker", "-c1", "--without-mingle", "--without-gossip"]
    with running(
        worker, log := tmp_path / "log", VOYAGER_LOG_FORMAT="json", **this_installation()
    ) as process:
        wait_for(lambda: "voyager.tasks.prune" in log.read_text(), process, log)
        process.terminate()
    ended = {line["job"]: line for line in lines_of(log, "Job ended")}
    failed, after = ended["voyager.tasks.warm_cache"], ended["voyager.tasks.prune"]
    assert (failed["outcome"], failed["request_id"], failed["job_id"]) == ("failure", "from-a-page", job.id)
    assert (after["outcome"], after.get("request_id")) == ("success", None)
    assert [line["request_id"] for line in lines_of(log) if "exception" in line] == ["from-a-page"]
    assert "zanzibar" not in log.read_text()


def test_ids_follow_searches_onto_their_threads():
    with log_context.bound(turn_id=7):
        queries = [WebQuery(text="one"), WebQuery(text="two")]
        seen = [ids for _, ids, _ in searches._side_by_side(lambda query: log_context.current(), queries)]
    assert seen == [{"turn_id": 7}] * 2


def test_every_value_is_cleaned_but_ids_and_the_json_holds(settings):
    settings.ANTHROPIC_API_KEY = KEY
    told = record(
        '"/join/s3cret"\n\ud800 ana@example.com', fields={"note": f"{KEY}\\", "rows": 3}, request="x"
    )
    with log_context.bound(request_id=LIKE_A_CARD):
        text, plain = JsonFormatter().format(told), Formatter().format(told)
    line = json.loads(text.encode())
    assert "\n" not in text
    assert "request" not in line
    assert line["message"] == '"/join/[hidden]"\n\ud800 [email]'
    assert (line["note"], line["rows"], line["request_id"]) == ("[hidden]\\", 3, LIKE_A_CARD)
    assert plain.startswith(f'"/join/[hidden]" note=[hidden]\\ rows=3 request_id={LIKE_A_CARD}\n')


@pytest.mark.parametrize(
    "connection",
    [
        "<WebRequest at 0x7f method=GET uri=/policies/?q=zanzibar clientproto=HTTP/1.1>",
        "<WebSocketProtocol client=['192.0.2.7', 4711] path=b'/trips/0/socket/'>",
    ],
)
def test_daphnes_warnings_name_no_query_or_client(connection):
    told = Formatter().format(record(f"{connection} took too long"))
    assert told == f"{connection.split()[0]}> took too long"


def test_json_keeps_an_exceptions_words_only_if_they_are_about_the_machine():
    error = ValueError("Zanzibar")
    error.__cause__ = OSError("No route to redis://:s3cret@cache")
    for message in ("It raised {0!r} and stopped", "It raised: {0}"):
        line = json.loads(JsonFormatter().format(record(message.format(error), error)))
        assert line["message"] == message.replace("!r", "").format("ValueError")
    assert line["exception"] == "ValueError\nwhich followed OSError: No route to redis://[hidden]@cache"


def test_a_thread_that_fails_is_logged_like_anything_else(monkeypatch, caplog):
    monkeypatch.setattr(threading, "excepthook", log_thread_failure)
    (thread := threading.Thread(target=int, args=["Zanzibar"])).start()
    thread.join()
    assert json.loads(JsonFormatter().format(*caplog.records))["exception"].startswith("ValueError\n")


@pytest.fixture
def read_settings(monkeypatch):
    def read(**environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(sys.modules["voyager.settings.logs"].__file__)

    return read


ENDPOINT = {"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:4318"}


def test_without_an_endpoint_opentelemetry_is_never_imported(read_settings, monkeypatch):
    for name in ["opentelemetry", *(name for name in sys.modules if name.startswith("opentelemetry."))]:
        monkeypatch.setitem(sys.modules, name, None)
    assert not read_settings()["VOYAGER_TELEMETRY"]
    with runpy.run_path(telemetry.__file__)["span"]("nothing", {}):
        assert not log_context.current()
    with pytest.raises(ImproperlyConfigured, match="telemetry extra"):
        read_settings(**ENDPOINT)
    assert not read_settings(OTEL_SDK_DISABLED="true")["VOYAGER_TELEMETRY"]


@pytest.mark.parametrize(
    ("environment", "complaint"),
    [
        ({"VOYAGER_LOG_FORMAT": "xml"}, "VOYAGER_LOG_FORMAT must be plain or json"),
        ({"VOYAGER_LOG_DAYS": "0"}, "VOYAGER_LOG_DAYS must be a whole number above zero"),
        (ENDPOINT | {"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"}, "must be http/protobuf"),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "collector:4318"}, "must start with http://"),
    ],
)
def test_a_wrong_setting_is_named(read_settings, environment, complaint):
    with pytest.raises(ImproperlyConfigured, match=complaint):
        read_settings(**environment)
