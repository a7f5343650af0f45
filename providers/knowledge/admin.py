from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from providers import atlas
from providers.admin_bases import ReadOnly
from providers.knowledge import files
from providers.knowledge.models import WIKIVOYAGE, Guide, GuideFetch, Policy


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


class GuideForm(forms.ModelForm):  # type: ignore[type-arg]
    place = forms.CharField(max_length=200, help_text="A town, island or country, such as “Portland, Maine”.")
    source_url = forms.URLField(label="Source URL", max_length=500, required=False, assume_scheme="https")

    class Meta:
        model = Guide
        fields = ["place", "title", "slug", "source", "source_url", "licence", "body"]
        widgets = {"body": forms.Textarea({"rows": 30, "class": "vLargeTextField"})}
        help_texts = {"slug": "Ingesting a file of this name for this place replaces the guide."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["place"] = place_name(self.instance)

    def clean_place(self) -> str:
        name: str = self.cleaned_data["place"]
        if name != self.initial["place"]:
            try:
                self.instance.place_id = files.place_named(name).id
            except files.UnreadableError as error:
                raise forms.ValidationError(str(error)) from None
        return name

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        same = Guide.objects.filter(place_id=self.instance.place_id, slug=slug)
        if other := same.exclude(pk=self.instance.pk).first():
            raise forms.ValidationError(f"This place's guide “{other}” already has this slug.")
        return slug


@admin.display(description="place", ordering="place_id")
def place_name(row: Guide | GuideFetch) -> str:
    place = atlas.get(row.place_id) if row.place_id else None
    return place.full_name if place else row.place_id


@admin.register(Guide)
class GuideAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = GuideForm
    list_display = ["title", place_name, "source", "licence", "updated_at"]
    list_filter = ["source"]
    search_fields = ["title", "body"]
    view_on_site = False

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["title"]}

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """An edit to a fetched page would be lost at its next refresh."""
        return not (obj and obj.source == WIKIVOYAGE) and super().has_change_permission(request, obj)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        fields = super().get_fields(request, obj)
        return fields[1:] if obj and not self.has_change_permission(request, obj) else fields


@admin.register(GuideFetch)
class GuideFetchAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    """Deleting a row has its place fetched again."""

    list_display = [place_name, "outcome", "failures", "due_at"]
    ordering = ["-failures", "due_at"]
    is_deletable = True
