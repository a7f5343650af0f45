"""Django settings. docs/settings.md describes those that an operator sets."""

from datetime import timedelta
from typing import Any

import environ
from csp.constants import NONE, SELF

from voyager import environment as env
from voyager import maps

# Voyager

VOYAGER_DATA_DIR = env.load()
VOYAGER_OFFLINE = env.flag("VOYAGER_OFFLINE")
VOYAGER_MODEL = env.text("VOYAGER_MODEL", "claude-sonnet-5-6")
VOYAGER_MAX_TOOL_CALLS = env.number("VOYAGER_MAX_TOOL_CALLS", 8)
VOYAGER_WEB_SEARCHES_PER_TURN = env.number("VOYAGER_WEB_SEARCHES_PER_TURN", 3)
VOYAGER_TURN_SECONDS = env.number("VOYAGER_TURN_SECONDS", 180)
VOYAGER_MAX_MESSAGE_CHARS = env.number("VOYAGER_MAX_MESSAGE_CHARS", 4000)
VOYAGER_MESSAGES_PER_MINUTE = env.number("VOYAGER_MESSAGES_PER_MINUTE", 20)
VOYAGER_CONFIRMATIONS_PER_HOUR = env.number("VOYAGER_CONFIRMATIONS_PER_HOUR", 20)
VOYAGER_REQUESTS_PER_MINUTE = env.number("VOYAGER_REQUESTS_PER_MINUTE", 600)
# US dollars spent on Claude: by one turn, by one traveller in a day, and by everyone in a day.
VOYAGER_TURN_COST = env.dollars("VOYAGER_TURN_COST", "1.50")
VOYAGER_USER_DAILY_COST = env.dollars("VOYAGER_USER_DAILY_COST", "5")
VOYAGER_DAILY_COST = env.dollars("VOYAGER_DAILY_COST", "25")
VOYAGER_MODEL_PRICES = env.token_prices("VOYAGER_MODEL_PRICES")
ANTHROPIC_API_KEY = env.text("ANTHROPIC_API_KEY")
ANTHROPIC_BASE_URL = env.text("ANTHROPIC_BASE_URL")
VOYAGER_MAP_TILES = maps.tiles(
    env.text("VOYAGER_MAP_TILES"),
    env.text("VOYAGER_MAP_CREDIT"),
    env.text("VOYAGER_MAP_CREDIT_URL"),
    offline=VOYAGER_OFFLINE,
)

# Outside services. A source setting names one or more; empty means whichever the keys allow.

VOYAGER_FLIGHTS_SOURCE = env.text("VOYAGER_FLIGHTS_SOURCE")
VOYAGER_STAYS_SOURCE = env.text("VOYAGER_STAYS_SOURCE")
VOYAGER_UNQUOTED_STAYS_SOURCE = env.text("VOYAGER_UNQUOTED_STAYS_SOURCE")
VOYAGER_EXPERIENCES_SOURCE = env.text("VOYAGER_EXPERIENCES_SOURCE")
VOYAGER_FORECAST_SOURCE = env.text("VOYAGER_FORECAST_SOURCE")
VOYAGER_RATES_SOURCE = env.text("VOYAGER_RATES_SOURCE")
VOYAGER_WEB_SOURCE = env.text("VOYAGER_WEB_SOURCE")

SERPAPI_API_KEY = env.text("SERPAPI_API_KEY")
DUFFEL_API_TOKEN = env.text("DUFFEL_API_TOKEN")
GOOGLE_PLACES_API_KEY = env.text("GOOGLE_PLACES_API_KEY")
TAVILY_API_KEY = env.text("TAVILY_API_KEY")

SERPAPI_BASE_URL = env.text("SERPAPI_BASE_URL", "https://serpapi.com")
DUFFEL_BASE_URL = env.text("DUFFEL_BASE_URL", "https://api.duffel.com")
GOOGLE_PLACES_BASE_URL = env.text("GOOGLE_PLACES_BASE_URL", "https://places.googleapis.com")
TAVILY_BASE_URL = env.text("TAVILY_BASE_URL", "https://api.tavily.com")
WIKIVOYAGE_BASE_URL = env.text("WIKIVOYAGE_BASE_URL", "https://en.wikivoyage.org")
OVERPASS_BASE_URL = env.text("OVERPASS_BASE_URL", "https://overpass-api.de")
FRANKFURTER_BASE_URL = env.text("FRANKFURTER_BASE_URL", "https://api.frankfurter.dev")
OPEN_METEO_BASE_URL = env.text("OPEN_METEO_BASE_URL", "https://api.open-meteo.com")

VOYAGER_CONTACT = env.text("VOYAGER_CONTACT")

# Requests to each paid service: in a month, by one traveller in a day, and in one turn.

VOYAGER_SERPAPI_MONTHLY_QUOTA = env.number("VOYAGER_SERPAPI_MONTHLY_QUOTA", 200)
VOYAGER_SERPAPI_DAILY_QUOTA = env.number("VOYAGER_SERPAPI_DAILY_QUOTA", 50)
VOYAGER_SERPAPI_TURN_QUOTA = env.number("VOYAGER_SERPAPI_TURN_QUOTA", 20)
VOYAGER_DUFFEL_MONTHLY_QUOTA = env.number("VOYAGER_DUFFEL_MONTHLY_QUOTA", 1500)
VOYAGER_DUFFEL_DAILY_QUOTA = env.number("VOYAGER_DUFFEL_DAILY_QUOTA", 300)
VOYAGER_DUFFEL_TURN_QUOTA = env.number("VOYAGER_DUFFEL_TURN_QUOTA", 60)
VOYAGER_GOOGLE_PLACES_MONTHLY_QUOTA = env.number("VOYAGER_GOOGLE_PLACES_MONTHLY_QUOTA", 1000)
VOYAGER_GOOGLE_PLACES_DAILY_QUOTA = env.number("VOYAGER_GOOGLE_PLACES_DAILY_QUOTA", 250)
VOYAGER_GOOGLE_PLACES_TURN_QUOTA = env.number("VOYAGER_GOOGLE_PLACES_TURN_QUOTA", 100)
VOYAGER_TAVILY_MONTHLY_QUOTA = env.number("VOYAGER_TAVILY_MONTHLY_QUOTA", 1000)
VOYAGER_TAVILY_DAILY_QUOTA = env.number("VOYAGER_TAVILY_DAILY_QUOTA", 50)
VOYAGER_TAVILY_TURN_QUOTA = env.number("VOYAGER_TAVILY_TURN_QUOTA", 5)
VOYAGER_ALERTS_SHARE = env.number("VOYAGER_ALERTS_SHARE", 25)  # percent of a month, for price alerts

# Bookings

VOYAGER_LIVE_ORDERS = env.flag("VOYAGER_LIVE_ORDERS")
VOYAGER_SPENDING_CAP = env.money("VOYAGER_SPENDING_CAP")
# The first encrypts, and any decrypts. With none, they are kept in the data folder.
VOYAGER_PASSENGER_KEYS = env.words("VOYAGER_PASSENGER_KEYS")

# Django

DEBUG = env.flag("VOYAGER_DEBUG")
SECRET_KEY = env.text("VOYAGER_SECRET_KEY") or env.kept_secret(VOYAGER_DATA_DIR / "secret_key")
ALLOWED_HOSTS = env.words("VOYAGER_ALLOWED_HOSTS") or ["localhost", "127.0.0.1", "[::1]"]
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
    "lucide",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "voyager.static_files.CompressedStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "trips.accounts.middleware.RequestLimitMiddleware",
    "trips.accounts.middleware.SignInRequiredMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [env.ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["voyager.templatetags.look"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "voyager.rendering.installation",
            ],
        },
    }
]
FORM_RENDERER = "voyager.rendering.FormRenderer"

# Each release has an address of its own, so browsers can keep the files and never mix two releases.
STATIC_URL = f"/static/{env.assets_release()}/"
STATICFILES_DIRS = [env.ASSETS_DIR / "static", maps.LEAFLET_FILES]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_USE_MANIFEST = False
SERVESTATIC_MAX_AGE = 0 if DEBUG else 365 * 24 * 60 * 60

# Storage: embedded by default, PostgreSQL and Redis by URL

DATABASES: dict[str, dict[str, Any]] = {
    "default": environ.Env.db_url_config(env.text("DATABASE_URL"))
    if env.text("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": VOYAGER_DATA_DIR / "voyager.sqlite3"}
}
_options = DATABASES["default"].setdefault("OPTIONS", {})
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Concurrent writers need all three, or they fail with "database is locked".
    _options.update(init_command="PRAGMA journal_mode=WAL", timeout=20, transaction_mode="IMMEDIATE")
else:
    _options.update(pool={"min_size": 2, "max_size": env.number("VOYAGER_DATABASE_POOL", 10)})

REDIS_URL = env.text("REDIS_URL")
CACHES: dict[str, dict[str, Any]]
CHANNEL_LAYERS: dict[str, dict[str, Any]]
if REDIS_URL:
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}}
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [REDIS_URL]},
        }
    }
else:
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            # The default of 300 would evict rate-limit counters.
            "OPTIONS": {"MAX_ENTRIES": 10_000},
        }
    }
    CHANNEL_LAYERS = {
        "default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 1000}}
    }

# Jobs: Celery runs them when there is a Redis, and otherwise the server does

CELERY_BROKER_URL = REDIS_URL or "memory://"
CELERY_TASK_ALWAYS_EAGER = not REDIS_URL
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULE_FILENAME = str(VOYAGER_DATA_DIR / "beat-schedule")
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    "clear expired sessions": {"task": "voyager.tasks.clear_expired_sessions", "schedule": timedelta(days=1)},
    "prune searches": {"task": "voyager.tasks.prune_searches", "schedule": timedelta(days=1)},
    "fetch guides": {"task": "voyager.tasks.fetch_guides", "schedule": timedelta(minutes=1)},
    "check prices": {"task": "trips.alerts.tasks.check_prices", "schedule": timedelta(minutes=15)},
    "reconcile bookings": {"task": "trips.bookings.tasks.reconcile", "schedule": timedelta(minutes=1)},
}
VOYAGER_WARM_LIMIT = env.number("VOYAGER_WARM_LIMIT", 20)
if _warm_at := env.clock("VOYAGER_WARM_AT"):
    from celery.schedules import crontab

    CELERY_BEAT_SCHEDULE["warm the cache"] = {
        "task": "voyager.tasks.warm_cache",
        "schedule": crontab(hour=_warm_at.hour, minute=_warm_at.minute),
    }

# Email

EMAIL_URL = env.text("EMAIL_URL")
DEFAULT_FROM_EMAIL = env.text("VOYAGER_EMAIL_FROM", "Voyager <voyager@localhost>")
VOYAGER_SITE_URL = env.text("VOYAGER_SITE_URL", "http://127.0.0.1:8000").rstrip("/")
EMAIL_TIMEOUT = 15
if EMAIL_URL:
    vars().update(environ.Env.email_url_config(EMAIL_URL))
else:
    EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    EMAIL_FILE_PATH = VOYAGER_DATA_DIR / "emails"

# Fonts for PDFs

VOYAGER_FONT_DIR = env.text("VOYAGER_FONT_DIR")
VOYAGER_IGNORE_SYSTEM_FONTS = env.flag("VOYAGER_IGNORE_SYSTEM_FONTS")

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_RATE_LIMITS = {"login_failed": "10/15m/key,50/15m/ip"}
ACCOUNT_ADAPTER = "trips.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "trips.accounts.entrance.SignInForm",
    "signup": "trips.accounts.entrance.SignUpForm",
    "reset_password": "trips.accounts.entrance.ResetForm",
    "reset_password_from_key": "trips.accounts.entrance.NewPasswordForm",
    "change_password": "trips.accounts.entrance.ChangePasswordForm",
}

# Browser security

# Browsers share localhost's cookies between ports, so Django's default names would clash with other apps.
SESSION_COOKIE_NAME = "voyager_session"
CSRF_COOKIE_NAME = "voyager_csrf"
CSRF_COOKIE_HTTPONLY = True
SECURE_REFERRER_POLICY = "strict-origin-when-cross-origin"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [
            SELF,
            "data:",
            *([VOYAGER_MAP_TILES.origin] if VOYAGER_MAP_TILES else []),
            "https://upload.wikimedia.org",
            "https://thumb.wikimedia.org",
        ],  # the guide's photos
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Logging: all to standard error, so that a command's output stays its own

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
