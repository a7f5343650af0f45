"""The spending cap is a setting, so no document can be trusted to state it."""

from django.conf import settings


def statement() -> str:
    if settings.VOYAGER_SPENDING_CAP is None:
        return "This server has no spending cap."
    return f"This server's spending cap is {settings.VOYAGER_SPENDING_CAP} for each trip."
