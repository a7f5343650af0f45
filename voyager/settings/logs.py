"""Logs, all to standard error so that a command's output stays its own; their retention; and tracing."""

from importlib.util import find_spec

from django.core.exceptions import ImproperlyConfigured

from voyager import environment as env
from voyager.settings.base import DEBUG


def _choice(name: str, default: str, *choices: str) -> str:
    if (value := env.text(name, default).lower()) not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(choices)}, not {value!r}.")
    return value


def _wants_spans() -> bool:
    endpoint = env.text("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or env.text("OTEL_EXPORTER_OTLP_ENDPOINT")
    disabled = env.text("OTEL_SDK_DISABLED").lower() == "true" or env.text("OTEL_TRACES_EXPORTER") == "none"
    if disabled or not endpoint:
        return False
    if not endpoint.startswith(("http://", "https://")):
        raise ImproperlyConfigured("The OTEL_EXPORTER_OTLP endpoint must start with http:// or https://.")
    own = "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"
    _choice(own if env.text(own) else "OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf", "http/protobuf")
    try:
        installed = find_spec("opentelemetry.sdk") and find_spec("opentelemetry.exporter.otlp.proto.http")
    except ModuleNotFoundError:
        installed = None
    if not installed:
        raise ImproperlyConfigured(
            "An OTEL_EXPORTER_OTLP endpoint is set, but OpenTelemetry isn't installed. Install Voyager with "
            "its telemetry extra (`uv sync --extra telemetry`), or set OTEL_SDK_DISABLED=true."
        )
    return True


VOYAGER_TELEMETRY = _wants_spans()
VOYAGER_LOG_DAYS = min(env.number("VOYAGER_LOG_DAYS", 90), 36_500)  # a date can go back only so far

VOYAGER_LOG_FORMAT = _format = _choice("VOYAGER_LOG_FORMAT", "plain", "plain", "json")
# There is no "debug": at that level libraries log bodies.
_level = _choice(
    "VOYAGER_LOG_LEVEL", "info" if DEBUG or _format == "json" else "warning", "info", "warning", "error"
).upper()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "voyager.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        },
        "json": {"class": "voyager.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _format}},
    "root": {"handlers": ["stderr"], "level": _level},
    "loggers": {
        "django": {"handlers": [], "level": "NOTSET"},
        # Its warnings repeat a request's own line, with the path as it was typed.
        "django.request": {"level": "ERROR" if _level == "INFO" else "NOTSET"},
        # Below this level they log URLs and bodies, which hold keys and what travellers wrote.
        **{name: {"level": "WARNING"} for name in ("anthropic", "httpx", "httpx2", "httpcore", "httpcore2")},
        # A job has one line, from `voyager.celery`.
        **{name: {"level": "WARNING"} for name in ("celery.app.trace", "celery.worker.strategy")},
    },
}
