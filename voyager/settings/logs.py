"""Logging: all to standard error, so that a command's output stays its own."""

from voyager.settings.base import DEBUG

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "voyager.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "INFO" if DEBUG else "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "NOTSET"},
        # Below this level they log URLs and bodies, which hold keys and what travellers wrote.
        **{name: {"level": "WARNING"} for name in ("anthropic", "httpx", "httpx2", "httpcore", "httpcore2")},
    },
}
