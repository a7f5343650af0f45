from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from providers.knowledge.models import Policy


class PolicyForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Policy
        fields = ["title", "slug", "is_example", "body"]
        widgets = {"body": forms.Textarea({"rows": 30, "class": "vLargeTextField"})}

    def clean_slug(self) -> str:
        """Django skips the table's constraint, since the form lacks its other fields."""
        slug: str = self.cleaned_data["slug"]
        if other := Policy.objects.filter(slug=slug).exclude(pk=self.instance.pk).first():
            raise forms.ValidationError(f"The policy “{other}” already has this slug.")
        return slug


@admin.register(Policy)
class PolicyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = PolicyForm
    list_display = ["title", "is_example", "updated_at"]
    search_fields = ["title", "body"]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["title"]}

    def view_on_site(self, policy: Policy) -> str:
        return policy.get_absolute_url()
