"""One process of a crowd that searches at the same moment."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import sleep

QUESTION = "Museum passes in Paris"


def main():
    """Arguments: a folder in which `go` will appear, how many threads, and optionally `different`."""
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "voyager.settings"
    django.setup()
    from datetime import timedelta

    from django.db import connections

    from providers import gateway, leases
    from providers.queries import WebQuery

    leases.TERM = timedelta(seconds=float(os.environ.get("LEASE_SECONDS", leases.TERM.total_seconds())))
    folder, threads, different = Path(sys.argv[1]), int(sys.argv[2]), "different" in sys.argv

    def search(number):
        try:
            result = gateway.search(WebQuery(text=f"{os.getpid()} {number}" if different else QUESTION))
            return result.status, result.search_id
        finally:
            connections.close_all()

    print("ready", flush=True)
    while not (folder / "go").exists():
        sleep(0.01)
    with ThreadPoolExecutor(threads) as pool:
        print(json.dumps(list(pool.map(search, range(threads)))))
