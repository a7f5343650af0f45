"""Signing up and signing in."""

from django.core.exceptions import ImproperlyConfigured

from voyager import environment as env

VOYAGER_SIGN_UP = env.text("VOYAGER_SIGN_UP").lower()
if VOYAGER_SIGN_UP not in ("", "open", "invitation"):
    raise ImproperlyConfigured(f"VOYAGER_SIGN_UP must be open or invitation, not {VOYAGER_SIGN_UP!r}.")
VOYAGER_REQUESTS_PER_MINUTE = env.number("VOYAGER_REQUESTS_PER_MINUTE", 600)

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
ACCOUNT_ADAPTER = "voyager.pages.sign_up.SignUpAdapter"
ACCOUNT_FORMS = {
    "login": "trips.accounts.entrance.SignInForm",
    "signup": "trips.accounts.entrance.SignUpForm",
    "reset_password": "trips.accounts.entrance.ResetForm",
    "reset_password_from_key": "trips.accounts.entrance.NewPasswordForm",
    "change_password": "trips.accounts.entrance.ChangePasswordForm",
}
