"""The product's settings, read from a clean environment and a scratch data folder."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

from tests.isolation import allow_only_loopback, isolate_environment
from voyager import collector

collector.relax()

_scratch = tempfile.mkdtemp(prefix="voyager-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
isolate_environment(_scratch)
allow_only_loopback()

# Each parallel worker has a Redis database of its own, counting up from the one given.
if _redis := os.environ.get("VOYAGER_TEST_REDIS_URL"):
    _number = int(urlsplit(_redis).path.strip("/") or 0) + int(
        os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]
    )
    os.environ["VOYAGER_TEST_REDIS_URL"] = urlsplit(_redis)._replace(path=f"/{_number}").geturl()

_services = {name: os.environ.get(f"VOYAGER_TEST_{name}", "") for name in ("DATABASE_URL", "REDIS_URL")}
os.environ.update(_services)

from voyager.settings import *  # noqa: E402, F403
from voyager.settings import DATABASES, MIDDLEWARE  # noqa: E402

# A command that a test starts is embedded unless the test says otherwise.
for _name in _services:
    del os.environ[_name]

# A file, because SQLite's shared in-memory database locks up under threads.
DATABASES["default"]["TEST"] = {
    "NAME": f"test_voyager_{os.getpid()}" if _services["DATABASE_URL"] else f"{_scratch}/test.sqlite3"
}
if not _services["DATABASE_URL"]:
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
    # Or else each step of a turn opens the file and reads its schema again.
    DATABASES["default"]["CONN_MAX_AGE"] = None
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# It would list every static file for each test client. Real servers, and its own tests, have it.
STATIC_MIDDLEWARE = "voyager.serving.static_files.CompressedStaticMiddleware"
MIDDLEWARE.remove(STATIC_MIDDLEWARE)
