"""Email: files in the data folder by default, SMTP by URL."""

import environ

from voyager import environment as env
from voyager.settings.base import VOYAGER_DATA_DIR

EMAIL_URL = env.text("EMAIL_URL")
DEFAULT_FROM_EMAIL = env.text("VOYAGER_EMAIL_FROM", "Voyager <voyager@localhost>")
EMAIL_TIMEOUT = 15
if EMAIL_URL:
    vars().update(environ.Env.email_url_config(EMAIL_URL))
else:
    EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    EMAIL_FILE_PATH = VOYAGER_DATA_DIR / "emails"
