"""What the build reads: data shipped in packages, and the model-written files."""

from importlib.metadata import distribution
from pathlib import Path

from providers.geo import Position

WRITTEN = Path(__file__).parent / "written"


def packaged(package: str, path: str) -> Path:
    """A package's data file, found without running the package."""
    return Path(str(distribution(package).locate_file(path)))


def written(name: str) -> list[list[str]]:
    lines = (WRITTEN / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [
        [field.strip() for field in line.split("|")] for line in lines if line and not line.startswith("#")
    ]


def items(field: str) -> list[str]:
    return [item.strip() for item in field.split(";") if item.strip()]


def listed(name: str) -> list[str]:
    return next(items(field) for key, field in written("lists") if key == name)


def point(field: str) -> Position:
    lat, lon = field.split()
    return Position(float(lat), float(lon))
