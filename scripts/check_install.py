"""Install Voyager as a user does, from a wheel and from a git URL, and use each copy far from the checkout.

    python -m scripts.check_install

Both hold the files as they stand. Both take the newest dependencies that pyproject.toml allows, not those of
uv.lock, as a user's installation would.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from tests.isolation import is_inherited_setting
from tests.remote import Traveller
from tests.servers import CHECKOUT, wait_for

UV = shutil.which("uv") or CHECKOUT / ".uv" / "bin" / "uv"
PACKAGES, ASSETS = ("voyager", "agent", "trips", "providers"), ("templates", "static")
MESSAGE = "3 nights in Barcelona from London on 10 May, 2 adults"


@dataclass(frozen=True)
class Home:
    """A new user's home folder, with Voyager as a uv tool in it."""

    folder: Path

    def install(self, source: str) -> None:
        self.folder.mkdir()
        places = {"UV_TOOL_DIR": str(self.folder / "tools"), "UV_TOOL_BIN_DIR": str(self.folder / "bin")}
        command = [UV, "tool", "install", "--quiet", "--python", sys.executable, source]
        subprocess.run(command, env=os.environ | places, cwd=self.folder, check=True, timeout=900)

    def launch(self, *arguments: str, output: Path) -> subprocess.Popen[bytes]:
        environment = {
            name: value
            for name, value in os.environ.items()
            if not (is_inherited_setting(name) or name.startswith(("XDG_", "PYTHON", "DJANGO_")))
        } | {"HOME": str(self.folder), "VOYAGER_OFFLINE": "1"}
        with output.open("w") as file:
            command = [self.folder / "bin" / "voyager", *arguments]
            return subprocess.Popen(command, env=environment, cwd=self.folder, stdout=file)

    def run(self, *arguments: str) -> str:
        output = self.folder / "output"
        require(self.launch(*arguments, output=output).wait(300) == 0, f"`voyager {arguments[0]}` failed.")
        return output.read_text(encoding="utf-8")


def require(condition: object, problem: str) -> None:
    if not condition:
        sys.exit(problem)


def commit_to(repository: Path) -> list[str]:
    """Returns the product's files. The checkout's own repository may be shallow, behind or absent."""
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    git = [
        "git",
        f"--git-dir={repository}",
        "--work-tree=.",
        "-c",
        "user.name=CI",
        "-c",
        "user.email=ci@invalid",
    ]
    subprocess.run([*git, "add", "--all"], cwd=CHECKOUT, check=True)
    subprocess.run([*git, "commit", "--quiet", "--message=As it stands"], cwd=CHECKOUT, check=True)
    return subprocess.check_output(
        [*git, "ls-files", *PACKAGES, *ASSETS], cwd=CHECKOUT, text=True
    ).splitlines()


def build_wheel(folder: Path, files: list[str]) -> Path:
    """By way of a source distribution, so that is checked too."""
    subprocess.run([UV, "build", "--quiet", "--out-dir", folder], cwd=CHECKOUT, check=True, timeout=900)
    wheel = next(folder.glob("*.whl"))
    wanted = {f"voyager/{name}" if name.startswith(ASSETS) else name for name in files}
    with ZipFile(wheel) as archive:
        missing = wanted - set(archive.namelist())
    require(not missing, f"The wheel lacks {', '.join(sorted(missing))}.")
    return wheel


def check_planning(home: Home) -> None:
    trip = json.loads(home.run("plan", MESSAGE, "--json"))["trip"]
    require([stop["country"] for stop in trip["stops"]] == ["ES"], "The atlas didn't find Barcelona.")
    require({"flight", "stay", "visit"} <= {item["kind"] for item in trip["items"]}, "The plan isn't whole.")
    (home.folder / "trip.json").write_text(json.dumps(trip))
    home.run("export", "trip.json", "--format", "pdf", "--output", "trip.pdf")
    require((home.folder / "trip.pdf").read_bytes().startswith(b"%PDF"), "There is no PDF.")


def check_serving(home: Home) -> None:
    log = home.folder / "log"
    server = home.launch("--port", "0", output=log)
    try:
        said = wait_for(
            lambda: re.search(r"is at (\S+)/ .*\nData folder: (.+)\n", log.read_text()), server, log
        )
        data_dir = Path(said[2])
        require(data_dir.is_relative_to(home.folder), f"The data is in {data_dir}, not in the user's home.")
        require(not data_dir.is_relative_to(home.folder / "tools"), "An upgrade would delete the data.")
        require((data_dir / "voyager.sqlite3").is_file(), f"There is no database in {data_dir}.")
        check_pages(Traveller(said[1]).sign_up())
    finally:
        server.terminate()
        server.wait(60)


def check_pages(traveller: Traveller) -> None:
    trip = traveller.start_trip(MESSAGE)
    pages = [traveller.get(path) for path in ("/", trip, "/policies/", "/worker.js", "/app.webmanifest")]
    files = {path for page in pages for path in re.findall(r'"(/static/[^"]+\.\w+)"', page.text)}
    require(
        {".css", ".js", ".svg"} <= {Path(path).suffix for path in files}, "The pages name no static files."
    )
    for answer in (*pages, *map(traveller.get, files)):
        require(answer.status_code == 200, f"{answer.url.path} was answered with {answer.status_code}.")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="voyager-install-") as folder:
        scratch = Path(folder).resolve()
        repository = scratch / "voyager.git"
        wheel = build_wheel(scratch / "dist", commit_to(repository))
        sources = {"wheel": str(wheel), "git": f"git+{repository.as_uri()}"}
        for name, source in sources.items():
            home = Home(scratch / name)
            home.install(source)
            check_planning(home)
            check_serving(home)
            print(f"Installed from {name}, Voyager plans and serves.")


if __name__ == "__main__":
    main()
