from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_save


class MemoryConfig(AppConfig):
    name = "trips.memory"

    def ready(self) -> None:
        from trips.memory.profile import follow_account

        post_save.connect(follow_account, sender=settings.AUTH_USER_MODEL)
