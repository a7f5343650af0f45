from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class SharingConfig(AppConfig):
    name = "trips.sharing"

    def ready(self) -> None:
        user_logged_in.connect(_join)


def _join(**signal: Any) -> None:
    from trips.sharing.views.joining import join_on_signing_in  # most commands do without the views

    join_on_signing_in(**signal)
