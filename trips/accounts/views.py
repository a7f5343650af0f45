from typing import cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from trips.accounts.forms import PreferencesForm
from trips.accounts.models import User


def preferences(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = PreferencesForm(
        request.POST if request.method == "POST" else None,
        initial={name: getattr(user, name) for name in PreferencesForm.base_fields},
    )
    if form.is_valid():
        for name, value in form.cleaned_data.items():
            setattr(user, name, value)
        user.save(update_fields=list(form.cleaned_data))
        # Many towns share a name, so say which one was taken.
        home = form.cleaned_data["home_city"]
        messages.success(request, f"Saved. Your trips start from {home}." if home else "Saved.")
        return redirect("account")
    return render(request, "account/preferences.html", {"form": form})
