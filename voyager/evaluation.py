"""The evaluation's own process: a new install in a scratch folder, on sample data, with a fixed clock.

Settings are read once, so only another process can be sure to have none of the operator's.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Generator, Mapping, Sequence
from pathlib import Path

_OURS = ("VOYAGER_", "ANTHROPIC_", "CELERY_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
_KEYS = ("_API_KEY", "_API_TOKEN")
# The operator's choice of model, and of its limits in a turn, is what is being measured.
_FOR_CLAUDE = (
    "ANTHROPIC_",
    "VOYAGER_MODEL",
    "VOYAGER_MAX_TOOL_CALLS",
    "VOYAGER_TURN_SECONDS",
    "VOYAGER_TURN_COST",
)
_NO_DAILY_CAP = "1000000"  # the command keeps a ceiling of its own


def environment(inherited: Mapping[str, str], folder: str, engine: str) -> dict[str, str]:
    def is_kept(name: str) -> bool:
        is_setting = name.startswith(_OURS) or name.endswith(_KEYS)
        return not is_setting or (engine == "claude" and name.startswith(_FOR_CLAUDE))

    return {name: value for name, value in inherited.items() if is_kept(name)} | {
        "DJANGO_SETTINGS_MODULE": "voyager.settings",
        "VOYAGER_DATA_DIR": folder,
        "VOYAGER_IGNORE_DOTENV": "1",
        "VOYAGER_OFFLINE": "1",
        "VOYAGER_WEB_SOURCE": "none",  # not even Claude's own search
        "VOYAGER_USER_DAILY_COST": _NO_DAILY_CAP,
        "VOYAGER_DAILY_COST": _NO_DAILY_CAP,
        "PYTHONIOENCODING": "utf-8",
    }


def results(engine: str, ids: Sequence[str]) -> Generator[str, None, None]:
    """Each case's result as JSON. A case is begun only when its result is asked for."""
    with (
        tempfile.TemporaryDirectory(prefix="voyager-evaluation-") as folder,
        subprocess.Popen(
            [sys.executable, "-m", __name__, engine],
            env=environment(os.environ, folder, engine),
            cwd=Path(__file__).parents[1],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,  # Ctrl-C is for the command
        ) as process,
    ):
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            for case_id in ids:
                print(case_id, file=process.stdin, flush=True)
                if not (line := process.stdout.readline()):
                    return
                yield line
        finally:
            process.kill()
            process.wait()


def _serve(engine: str) -> None:
    import django
    import time_machine
    from django.db import connection

    django.setup()
    from agent.evals import cases, running
    from trips.bookings.commit import approve
    from voyager import database

    # The database is thrown away, so it needn't wait for the disk.
    connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    database.migrate_if_embedded()
    known = {case.id: case for case in cases.load()}
    with time_machine.travel(cases.NOW):
        for line in sys.stdin:
            print(running.run(known[line.strip()], engine, approve).model_dump_json(), flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
