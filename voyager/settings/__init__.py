"""Django settings, a subject to a module. docs/settings.md describes those that an operator sets."""
# ruff: noqa: F403

from voyager.settings.base import *  # first, because it reads the `.env` files

# isort: split

from voyager.settings.accounts import *
from voyager.settings.email import *
from voyager.settings.jobs import *
from voyager.settings.logs import *
from voyager.settings.pages import *
from voyager.settings.planner import *
from voyager.settings.security import *
from voyager.settings.sources import *
from voyager.settings.storage import *
