from collections.abc import AsyncIterator
from io import SEEK_END
from typing import IO

from asgiref.sync import sync_to_async
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from trips.accounts.limits import allow
from trips.planning.plan import PlanError
from trips.views.reading import traveller
from voyager.your_data import archive, deletion
from voyager.your_data.forms import DeletionForm, PasswordForm

DOWNLOADS_AN_HOUR = 5
_CHUNK_BYTES = 256 * 1024


@sensitive_post_parameters()
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def download(request: HttpRequest) -> HttpResponseBase:
    user = traveller(request)
    form = PasswordForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        if allow("your-data", str(user.pk), limit=DOWNLOADS_AN_HOUR, seconds=3600):
            return _attachment(archive.of(user), f"voyager-{timezone.now().date()}.zip")
        form.add_error(
            None, f"You can download your data {DOWNLOADS_AN_HOUR} times an hour. Try again later."
        )
    return render(request, "your_data/download.html", {"form": form})


def _attachment(file: IO[bytes], name: str) -> StreamingHttpResponse:
    """Not a `FileResponse`, which under ASGI reads the whole file before it sends any."""

    async def chunks() -> AsyncIterator[bytes]:
        with file:
            file.seek(0)
            while chunk := await sync_to_async(file.read)(_CHUNK_BYTES):
                yield chunk

    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Length": file.seek(0, SEEK_END),
    }
    return StreamingHttpResponse(chunks(), content_type="application/zip", headers=headers)


@sensitive_post_parameters()
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest) -> HttpResponse:
    user = traveller(request)
    form = DeletionForm(user, deletion.shared_trips(user), request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            deletion.delete_account(user, form.heirs)
        except PlanError as error:
            form.add_error(None, f"Nothing was deleted. {error}")
        else:
            logout(request)
            messages.success(request, "Your account is deleted.")
            # Any page seen while signed out clears the browser's offline copies.
            return redirect("account_login")
    context = {
        "form": form,
        "own_trips": user.trips.filter(memberships=None).count(),
        "unsettled": deletion.unsettled(user),
        "standing": deletion.standing_bookings().filter(traveller=user),
        "is_last_admin": deletion.is_last_admin(user),
    }
    return render(request, "your_data/delete.html", context)
