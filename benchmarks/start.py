"""From launching `voyager` to its first page, on a new data folder and then again on the same one.

The page is asked for until it comes, so the time includes whatever the server still loads as it answers.
"""

import os
import socket
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import psutil

from tests.isolation import isolate_environment
from tests.servers import running

TARGET_SECONDS = 3
LATER_STARTS = 7


def start(log: Path) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launched = time.perf_counter()
    with running([Path(sys.executable).with_name("voyager"), "--port", str(port)], log) as process:
        while not answers(port):
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.01)
        return time.perf_counter() - launched, sum(psutil.Process(process.pid).cpu_times()[:2])


def answers(port: int) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=120)
    try:
        connection.request("GET", "/accounts/login/")
        response = connection.getresponse()
        if response.status != 200 or b"</html>" not in response.read():
            sys.exit(f"The sign-in page was answered with {response.status}.")
    except ConnectionRefusedError:
        return False
    finally:
        connection.close()
    return True


def main() -> None:
    # Python keeps compiled modules unless told not to, and a second start is one that has them.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory(prefix="voyager-start-") as folder:
        isolate_environment(folder)
        first, *later = (start(Path(folder, "server.log")) for _ in range(1 + LATER_STARTS))
    clock, processor = zip(*later, strict=True)
    print(f"first start: {first[0]:.2f} s ({first[1]:.2f} s of CPU)")
    print(
        f"later starts: median {median(clock):.2f} s ({median(processor):.2f} s of CPU), "
        f"worst {max(clock):.2f} s, "
        f"{sum(seconds <= TARGET_SECONDS for seconds in clock)} of {len(clock)} within {TARGET_SECONDS} s"
    )


if __name__ == "__main__":
    main()
