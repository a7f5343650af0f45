"""The data folder, the apps, and the switches that the other settings depend on."""

from voyager import environment as env

VOYAGER_DATA_DIR = env.load()
VOYAGER_OFFLINE = env.flag("VOYAGER_OFFLINE")
DEBUG = env.flag("VOYAGER_DEBUG")

ROOT_URLCONF = "voyager.urls"
ASGI_APPLICATION = "voyager.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"

INSTALLED_APPS = [
    "voyager",
    "agent",
    "trips",
    "trips.accounts",
    "trips.alerts",
    "trips.bookings",
    "trips.escalations",
    "trips.expenses",
    "trips.memory",
    "trips.opinions",
    "trips.passengers",
    "trips.sharing",
    "trips.tastes",
    "providers",
    "providers.knowledge",
    "allauth",
    "allauth.account",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
