"""Who may reach the server, and what a browser may do with its pages."""

from csp.constants import NONE, SELF

from voyager import environment as env
from voyager.settings.base import VOYAGER_DATA_DIR
from voyager.settings.pages import VOYAGER_MAP_TILES

SECRET_KEY = env.text("VOYAGER_SECRET_KEY") or env.kept_secret(VOYAGER_DATA_DIR / "secret_key")
ALLOWED_HOSTS = env.words("VOYAGER_ALLOWED_HOSTS") or ["localhost", "127.0.0.1", "[::1]"]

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
