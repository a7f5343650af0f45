"""Getting into the admin: its sign-in, and the one-time link that makes the first admin."""

from pathlib import Path

from allauth.account.decorators import secure_admin_login
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.views.generic import RedirectView

from trips.accounts.models import User
from voyager.environment import kept_secret

_FOLLOWED = "first_admin_link"

# Admins use the travellers' sign-in page, and so share its limit on failures.
sign_in = login_not_required(secure_admin_login(RedirectView.as_view(pattern_name="admin:index")))


def first_admin_path() -> str | None:
    """The path of the one-time link, while there is no admin."""
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return None
    return reverse("first_admin", args=[kept_secret(_token_file())])


@login_not_required
def become_first(request: HttpRequest, token: str) -> HttpResponse:
    if not _is_the_link(request.path):
        raise Http404
    if not request.user.is_authenticated:
        request.session[_FOLLOWED] = request.path
        return redirect_to_login(request.path, "account_login" if User.objects.exists() else "account_signup")
    if request.method != "POST":
        return render(request, "account/first_admin.html")
    try:
        _token_file().unlink()
    except FileNotFoundError:
        raise Http404 from None
    User.objects.filter(pk=request.user.pk).update(is_staff=True, is_superuser=True)
    return redirect("admin:index")


def is_invited(request: HttpRequest) -> bool:
    """Whether they came by the link, which lets them make the account that it is for."""
    return _FOLLOWED in request.session and _is_the_link(request.session[_FOLLOWED])


def _is_the_link(path: str) -> bool:
    expected = first_admin_path()
    return expected is not None and constant_time_compare(path, expected)


def _token_file() -> Path:
    return Path(settings.VOYAGER_DATA_DIR, "first_admin_token")
