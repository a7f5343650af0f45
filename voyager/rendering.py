"""What every page is rendered with."""

from django.conf import settings
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def installation(request: HttpRequest) -> dict[str, bool]:
    return {"emails_are_files": not settings.EMAIL_URL}
