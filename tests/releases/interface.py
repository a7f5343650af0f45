"""What a program can depend on, as lines of text: see docs/interface.md."""

import re
import runpy
from pkgutil import iter_modules
from unittest.mock import patch

from django.core.management import BaseCommand, get_commands, load_command_class

import voyager.settings
from tests.permissions import trying
from voyager import celery, environment, urls

PACKAGES = ("voyager", "agent", "trips", "providers")
_PARAMETER = re.compile(r"\(\?P<\w+>[^)]*\)|<[\w:]+>")


def lines():
    kinds = {"command": commands(), "setting": settings(), "route": routes(), "job": jobs()}
    return sorted(f"{kind} {name}" for kind, names in kinds.items() for name in names)


def commands():
    djangos = _flags(BaseCommand())
    for name, app in get_commands().items():
        if app.startswith(PACKAGES):
            yield name
            yield from (f"{name} {flag}" for flag in _flags(load_command_class(app, name)) - djangos)


def settings():
    """Every variable that the settings read, found by reading them again."""
    with patch.object(environment, "text", wraps=environment.text) as text:
        for module in iter_modules(voyager.settings.__path__):
            runpy.run_path(f"{module.module_finder.path}/{module.name}.py")
    return {call.args[0] for call in text.call_args_list}


def routes():
    """Voyager's own, with a star for each parameter."""
    return {
        "/" + re.sub(r"[$^]", "", _PARAMETER.sub("*", route.path))
        for route in (*trying.routes(), *trying.routes(urls.websocket_urlpatterns))
        if not route.name.startswith("admin:") and not route.module.startswith("allauth")
    }


def jobs():
    """A job that was queued before an upgrade is found by its name after it."""
    celery.app.loader.import_default_modules()
    return {name for name in celery.app.tasks if name.startswith(PACKAGES)}


def _flags(command):
    return set(command.create_parser("voyager", "")._option_string_actions)
