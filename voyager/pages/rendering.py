"""What every page is rendered with."""

import re

from django.conf import settings
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.template.loader import get_template

from voyager.environment import ASSETS_DIR
from voyager.templatetags.look import icon


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def installation(request: HttpRequest) -> dict[str, bool]:
    return {"emails_are_files": not settings.EMAIL_URL}


def preload() -> None:
    """Compile the templates and unpack their icons, which would add a third of a second to the first trip."""
    folder = ASSETS_DIR / "templates"
    for path in folder.rglob("*.html"):
        get_template(path.relative_to(folder).as_posix())
        for name in re.findall(r'{% icon "([\w-]+)"', path.read_text(encoding="utf-8")):
            icon(name)
