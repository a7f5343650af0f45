"""Tags that every template has without loading them."""

from functools import cache

from django import template
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

register = template.Library()


@register.simple_tag
@cache
def icon(name: str, size: int = 18) -> SafeString:
    """A Lucide icon. Screen readers skip it, so the words beside it must carry the meaning."""
    return mark_safe(lucide(name, size=size, aria_hidden="true", **{"class": "icon"}))
