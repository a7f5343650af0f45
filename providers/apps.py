from django.apps import AppConfig

from providers.sources import registry


class ProvidersConfig(AppConfig):
    name = "providers"

    def ready(self) -> None:
        registry.check_settings()
