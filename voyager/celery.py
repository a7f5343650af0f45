"""The Celery application: `celery -A voyager worker` and `celery -A voyager beat`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "voyager.settings")

app = Celery("voyager")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # for the threads that answer requests
app.autodiscover_tasks()
