"""Log lines without keys, the secrets that addresses can carry, or personal details."""

import logging
import re

from agent.privacy.patterns import redact
from providers.services import without_keys

_SECRETS = re.compile(
    r"(/first-admin/|/password/reset/key/|/confirm-email/|/calendar/|/join/|/shared/"
    r"|[?&](?:api_key|key|token)=)[^\s/&'\"]+"
    r"|(://)[^\s/@]*:[^\s/@]+(?=@)"
)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(_SECRETS.sub(r"\1\2[hidden]", without_keys(super().format(record))))
