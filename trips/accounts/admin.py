from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.http import HttpRequest

from trips.accounts.models import SignUpInvitation, User


@admin.register(User)
class UserAdmin(DjangoUserAdmin):  # type: ignore[type-arg]
    list_display = ["email", "home_city", "currency", "is_staff", "is_active", "date_joined", "last_login"]
    list_filter = ["is_staff", "is_active", "date_joined"]
    search_fields = ["email"]
    ordering = ["-date_joined"]
    readonly_fields = ["date_joined", "last_login"]
    fieldsets = [
        (None, {"fields": ["email", "password", "date_joined", "last_login"]}),
        ("Preferences", {"fields": ["name", "home_city", "currency", "locale"]}),
        ("Access", {"fields": ["is_active", "is_staff", "is_superuser", "groups", "user_permissions"]}),
    ]
    add_fieldsets = [(None, {"fields": ["email", "password1", "password2"]})]


@admin.register(SignUpInvitation)
class SignUpInvitationAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["__str__", "note", "link_to_pass_on", "expires_at"]
    fields = ["note", "expires_at"]

    @admin.display(description="Link to pass on (it works once)")
    def link_to_pass_on(self, invitation: SignUpInvitation) -> str:
        return invitation.link

    def has_view_permission(self, request: HttpRequest, obj: SignUpInvitation | None = None) -> bool:
        return self.has_add_permission(request)  # to see a link is to be able to use it
