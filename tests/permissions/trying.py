"""Reading the table in tests/test_permissions.py, and trying a row of it."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from itertools import product
from urllib.parse import urlsplit

from django.core import mail
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

_WRITE = re.compile(r'\s*(INSERT|UPDATE|DELETE)\b[^"]*"(\w+)"')
_REFUSAL = re.compile(r"(?:snack-error|notice-error|errorlist)(?![^>]* hidden)[^>]*>")
_DENIAL_LOGGED = "bookings_auditentry"  # the one write that a refusal may make


class Answer(Enum):
    YES = "is let in"
    SIGN_IN = "is sent to sign in"
    HIDDEN = "gets 404"
    NO = "is refused"


@dataclass(frozen=True)
class Route:
    name: str
    parameters: frozenset[str]
    module: str
    path: str

    def example(self, key):
        """For a library's route: an address with `key` in each gap."""
        path = re.sub(r"\(\?P<app_label>[^)]*\)", "trips", self.path)
        path = re.sub(r"\(\?P<[^)]*\)|<[^>]*>", str(key), path)
        return "/" + re.sub(r"[$^]", "", path)


def routes(patterns=None, prefix="", namespace="", inherited=frozenset()):
    """One with no name goes by its path."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        path, parameters = f"{prefix}{each.pattern}", inherited | set(each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from routes(each.url_patterns, path, inner, parameters)
        else:
            name = f"{namespace}{each.name}" if each.name else f"{namespace}/{path}"
            yield Route(name, parameters, each.callback.__module__, path)


@dataclass(frozen=True)
class Row:
    method: str
    route: str
    values: list[str]
    must_write: bool = False

    @classmethod
    def read(cls, line):
        method, route, *values = line.split()
        return cls(method.rstrip("?"), route, values, must_write=method == "POST")

    def requests(self, route, things):
        """Addresses, each with its data."""
        lists = [name for name in things if isinstance(things[name], list) and name in str(self.values)]
        ways = product(*(things[name] for name in lists))
        return [self._request(route, things | dict(zip(lists, way, strict=True))) for way in ways]

    def _request(self, route, things):
        data = {}
        for value in self.values:
            data |= things[value[1:]] if value[0] == "*" else [value.format_map(things).split("=", 1)]
        arguments = {name: data.pop(name, None) or things[name] for name in route.parameters}
        query = {name[1:]: data.pop(name) for name in list(data) if name[0] == "?"}
        return (
            self.route if self.route[0] == "/" else reverse(self.route, kwargs=arguments, query=query)
        ), data


def rows_in(block):
    return [Row.read(line) for line in map(str.strip, block.splitlines()) if line and line[0] != "#"]


@dataclass(frozen=True)
class Try:
    method: str
    status: int
    location: str
    text: str
    written: frozenset[str]

    @property
    def answer(self):
        if urlsplit(self.location).path in (reverse("account_login"), reverse("admin:login")):
            return Answer.YES if "accounts_user" in self.written else Answer.SIGN_IN  # else it was deleted
        if self.status == 404:
            return Answer.HIDDEN
        if self.status == 403 or (self.status == 200 and _REFUSAL.search(self.text)):
            return Answer.NO
        return Answer.YES if self.status < 400 else None

    def fault(self, expected, *, must_write=False, secrets=()):
        """What is wrong with it, or nothing. A 404 will do for a refusal, but not the other way round."""
        reached_its_form = self.method == "POST" and self.status == 200 and not must_write
        answer = Answer.YES if reached_its_form and expected == Answer.YES else self.answer
        if answer != expected and (answer, expected) != (Answer.HIDDEN, Answer.NO):
            said = _REFUSAL.search(self.text)
            why = " ".join(re.sub("<[^>]*>", " ", self.text[said.end() :]).split())[:160] if said else ""
            return f"expected “{expected.value}”, but got {self.status} {self.location}{why}"
        if expected != Answer.YES and (written := self.written - {_DENIAL_LOGGED}):
            return f"was refused, yet wrote to {sorted(written)}"
        if expected == Answer.YES and must_write and not self.written:
            return "was let in but changed nothing, so refusing this request proves nothing"
        if shown := [secret for secret in secrets if secret in self.text]:
            return f"was shown {shown}"
        return ""


def attempt(cookies, method, address, data):
    """One request, which is then rolled back."""
    client = Client(raise_request_exception=False)
    client.cookies.load(cookies)
    client.handler = _HANDLER
    cache.clear()
    mail.outbox.clear()
    with transaction.atomic(), _noting_writes() as written:
        response = getattr(client, method.lower())(address, data)
        transaction.set_rollback(True)
    text = "" if response.streaming else response.content.decode(errors="replace")
    written = (written - {"django_session"}) | ({"email"} if mail.outbox else set())
    return Try(method, response.status_code, response.get("Location", ""), text, frozenset(written))


_HANDLER = Client().handler  # shared, since each new one loads the middleware again


@contextmanager
def _noting_writes():
    tables = set()

    def note(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if (write := _WRITE.match(sql)) and (write[1] == "INSERT" or context["cursor"].rowcount):
            tables.add(write[2])
        return result

    with connection.execute_wrapper(note):
        yield tables
