"""Tags that every template has without loading them."""

from functools import cache
from importlib.resources import files
from io import BytesIO
from zipfile import ZipFile

from django import template
from django.template.base import Parser, Token, token_kwargs
from django.utils.safestring import SafeString, mark_safe

from voyager.pages.fragments import RememberedNode

register = template.Library()


@cache
def _lucide() -> ZipFile:
    """The package's own tag lists this archive again for every icon, which takes 10 ms each time."""
    return ZipFile(BytesIO(files("lucide").joinpath("lucide.zip").read_bytes()))


@register.simple_tag
@cache
def icon(name: str, size: int = 18) -> SafeString:
    """A Lucide icon. Screen readers skip it, so the words beside it must carry the meaning."""
    drawing = _lucide().read(f"{name}.svg").decode().partition(">")[2]
    opening = f'<svg class="icon" width="{size:d}" height="{size:d}" viewBox="0 0 24 24" aria-hidden="true">'
    return mark_safe(opening + " ".join(drawing.split()).replace("> <", "><"))


@register.tag
def remembered(parser: Parser, token: Token) -> RememberedNode:
    """`{% remembered name=value … %}`, for content that follows from those values alone, not the clock."""
    words = token.split_contents()[1:]
    values = token_kwargs(words, parser)
    if words or not values:
        raise template.TemplateSyntaxError("Write each of remembered's arguments as name=value.")
    nodelist = parser.parse(("endremembered",))
    parser.delete_first_token()
    return RememberedNode(nodelist, values)
