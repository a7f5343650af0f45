"""Real processes in a fraction of the time: forks of one that has already loaded Voyager.

A fork has its own environment, settings, database and exit status, and takes signals like any process.
What it can't show is a fault in loading itself, so a thorough run starts each one the slow way.
"""

import importlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

from tests.servers import CHECKOUT, GUARDED, start_process

# Celery has its own way to load, and forks for itself.
_FORKED = ([*GUARDED, "voyager.cli"], [*GUARDED, "tests.providers.searcher"])


class ForkServer(ExitStack):
    """It loads when it is first asked for a fork."""

    def __init__(self):
        super().__init__()
        self._parent, self._lock = None, threading.Lock()

    def start_process(self, command, log, environment):
        if command[: len(GUARDED) + 1] not in _FORKED:
            return start_process(command, log, environment)
        log.write_text("")
        arguments = [str(argument) for argument in command[len(GUARDED) :]]
        return Fork(self, self.ask(arguments=arguments, log=str(log), environment=environment), command)

    def ask(self, **request):
        with self._lock:
            self._parent = self._parent or self.enter_context(
                subprocess.Popen(
                    [*GUARDED, __name__],
                    cwd=CHECKOUT,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            print(json.dumps(request), file=self._parent.stdin, flush=True)
            return json.loads(self._parent.stdout.readline())


class Fork:
    """As much of `subprocess.Popen` as tests use."""

    def __init__(self, server, pid, command):
        self._server, self.pid, self.args = server, pid, command

    def poll(self):
        return self._server.ask(status_of=self.pid)

    def wait(self, timeout=None):
        began = time.monotonic()
        while (status := self.poll()) is None:
            if timeout is not None and time.monotonic() - began > timeout:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.02)
        return status

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def main():
    """The parent of the forks. It answers each line of its input with a process id or an exit status."""
    _load()
    statuses = {}
    for line in sys.stdin:
        request = json.loads(line)
        if pid := request.get("status_of"):
            if statuses[pid] is None and (ended := os.waitpid(pid, os.WNOHANG))[0]:
                statuses[pid] = os.waitstatus_to_exitcode(ended[1])
            print(json.dumps(statuses[pid]), flush=True)
        elif pid := os.fork():
            statuses[pid] = None
            print(pid, flush=True)
        else:
            return _become(**request)
    return 0


def _load():
    """Everything but Daphne, whose import opens an event loop."""
    import django

    from voyager import collector

    os.environ["DJANGO_SETTINGS_MODULE"] = "voyager.settings"
    collector.relax()
    django.setup()
    from voyager import database
    from voyager.serving import background

    for name in (
        "voyager.urls",
        "twisted.web.http",
        "agent.engines.claude.api",
        "anthropic.resources.messages",
    ):
        importlib.import_module(name)
    database.known_migrations()
    background.warm_up()


def _become(arguments, log, environment):
    with open(os.devnull) as nothing, open(log, "a") as output:  # noqa: PTH123
        for source, target in ((nothing, sys.stdin), (output, sys.stdout), (output, sys.stderr)):
            os.dup2(source.fileno(), target.fileno())
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="voyager.settings")
    _read_settings_again()
    module, *sys.argv[1:] = arguments
    return importlib.import_module(module).main()


def _read_settings_again():
    import django
    from django.apps import apps
    from django.conf import settings
    from django.db import connections
    from django.utils.functional import empty

    for name in [name for name in sys.modules if name.startswith("voyager.settings")]:
        del sys.modules[name]
    settings._wrapped = empty
    del connections["default"]  # which defining a model makes, though it never connects
    connections.settings = connections.configure_settings(settings.DATABASES)
    django.setup()
    for app in apps.get_app_configs():
        app.ready()
