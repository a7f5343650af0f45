import logging

from django.apps import AppConfig
from django.conf import settings

from agent import telemetry


class VoyagerConfig(AppConfig):
    name = "voyager"

    def ready(self) -> None:
        logging.captureWarnings(True)
        if settings.VOYAGER_TELEMETRY:
            telemetry.start()
