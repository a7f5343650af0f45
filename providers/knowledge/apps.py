from django.apps import AppConfig
from django.db.models.signals import post_migrate


class KnowledgeConfig(AppConfig):
    name = "providers.knowledge"

    def ready(self) -> None:
        from providers.knowledge.seeding import seed

        post_migrate.connect(seed, sender=self)
