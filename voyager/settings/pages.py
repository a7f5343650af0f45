"""How a page is made: middleware, templates, static files, the map and fonts."""

from voyager import environment as env
from voyager.pages import maps
from voyager.settings.base import DEBUG, VOYAGER_OFFLINE

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "voyager.serving.static_files.CompressedStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "trips.accounts.middleware.RequestLimitMiddleware",
    "voyager.serving.input.StorableInputMiddleware",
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
                "voyager.pages.rendering.installation",
            ],
        },
    }
]
FORM_RENDERER = "voyager.pages.rendering.FormRenderer"

# Each release has an address of its own, so browsers can keep the files and never mix two releases.
STATIC_URL = f"/static/{env.assets_release()}/"
STATICFILES_DIRS = [env.ASSETS_DIR / "static", maps.LEAFLET_FILES]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_USE_MANIFEST = False
SERVESTATIC_MAX_AGE = 0 if DEBUG else 365 * 24 * 60 * 60

VOYAGER_MAP_TILES = maps.tiles(
    env.text("VOYAGER_MAP_TILES"),
    env.text("VOYAGER_MAP_CREDIT"),
    env.text("VOYAGER_MAP_CREDIT_URL"),
    offline=VOYAGER_OFFLINE,
)

# Fonts for PDFs
VOYAGER_FONT_DIR = env.text("VOYAGER_FONT_DIR")
VOYAGER_IGNORE_SYSTEM_FONTS = env.flag("VOYAGER_IGNORE_SYSTEM_FONTS")
