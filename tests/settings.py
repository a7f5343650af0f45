"""The product's settings, read from a clean environment and a scratch data folder."""

import atexit
import os
import shutil
import tempfile

from tests.isolation import allow_only_loopback, isolate_environment

_scratch = tempfile.mkdtemp(prefix="voyager-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
isolate_environment(_scratch)
allow_only_loopback()

_services = {name: os.environ.get(f"VOYAGER_TEST_{name}", "") for name in ("DATABASE_URL", "REDIS_URL")}
os.environ.update(_services)

from voyager.settings import *  # noqa: E402, F403
from voyager.settings import DATABASES  # noqa: E402

# A command that a test starts is embedded unless the test says otherwise.
for _name in _services:
    del os.environ[_name]

# A file, because SQLite's shared in-memory database locks up under threads.
DATABASES["default"]["TEST"] = {
    "NAME": f"test_voyager_{os.getpid()}" if _services["DATABASE_URL"] else f"{_scratch}/test.sqlite3"
}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Saves each test client from listing every static file.
SERVESTATIC_AUTOREFRESH = True
