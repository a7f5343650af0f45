"""Who may reach the server, and what a browser may do with its pages."""

from csp.constants import NONE, SELF

from voyager import environment as env
from voyager.serving import addresses
from voyager.settings.base import VOYAGER_DATA_DIR
from voyager.settings.pages import VOYAGER_MAP_TILES

SECRET_KEY = env.text("VOYAGER_SECRET_KEY") or env.kept_secret(VOYAGER_DATA_DIR / "secret_key")

_site = addresses.origin("VOYAGER_SITE_URL")
VOYAGER_SITE_URL = _site or addresses.DEFAULT_SITE
VOYAGER_TRUSTED_PROXIES = addresses.networks("VOYAGER_TRUSTED_PROXIES")
ALLOWED_HOSTS = env.words("VOYAGER_ALLOWED_HOSTS") or ["localhost", "127.0.0.1", "[::1]"]
if _site:
    ALLOWED_HOSTS.append(addresses.host_of(_site))
    CSRF_TRUSTED_ORIGINS = [_site]
VOYAGER_IS_PUBLIC = bool(VOYAGER_TRUSTED_PROXIES) or not all(map(addresses.is_loopback, ALLOWED_HOSTS))

# The operator's to choose: it binds every host under this one, and a preload list is slow to let go.
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.flag("VOYAGER_HSTS_PRELOAD")
if _site.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _site.removeprefix("https://")
    # Not for localhost, where it would shut every other program's plain pages.
    SECURE_HSTS_SECONDS = 0 if addresses.is_loopback(addresses.host_of(_site)) else 365 * 24 * 60 * 60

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
