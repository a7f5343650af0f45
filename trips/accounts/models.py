import secrets
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from providers.rates import CURRENCIES
from trips.accounts import locales

INVITATION_LIFETIME = timedelta(days=7)


def currency_choices() -> list[tuple[str, str]]:
    # A callable, so that a new currency needs no migration.
    return [(code, code) for code in CURRENCIES]


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.strip().lower(), **fields)
        user.set_password(password)
        user.save(using=self._db)
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email__iexact=username)


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=60, blank=True, help_text="What companions see.")
    home_city = models.CharField(max_length=200, blank=True)
    currency = models.CharField(max_length=3, choices=currency_choices, default="USD")
    locale = models.CharField(max_length=20, default=locales.DEFAULT, validators=[locales.validate])
    is_staff = models.BooleanField("can use the admin", default=False)
    is_active = models.BooleanField("can sign in", default=True)
    date_joined = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"
    EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("email"),
                name="user_email_unique_in_any_case",
                violation_error_message="An account with this email address already exists.",
            )
        ]

    def __str__(self) -> str:
        return self.email

    @property
    def display_name(self) -> str:
        return self.name or self.email.partition("@")[0]

    def clean(self) -> None:
        # Signing in looks addresses up in lower case.
        self.email = self.email.lower()


def new_token() -> str:
    return secrets.token_urlsafe(24)


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


class SignUpInvitationQuerySet(models.QuerySet["SignUpInvitation"]):
    def waiting(self) -> "SignUpInvitationQuerySet":
        return self.filter(expires_at__gt=timezone.now())


class SignUpInvitation(models.Model):
    """An account for whoever first brings its token. Using or revoking it deletes the row."""

    token = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    note = models.CharField(max_length=100, blank=True, help_text="Who it is for. Only admins see this.")
    expires_at = models.DateTimeField(default=invitation_expiry)

    objects = SignUpInvitationQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        verbose_name = "sign-up invitation"

    def __str__(self) -> str:
        return f"Invitation {self.pk}"

    @property
    def link(self) -> str:
        return settings.VOYAGER_SITE_URL + reverse("sign_up_invitation", args=[self.token])
