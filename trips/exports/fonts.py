"""Whether the installed fonts can draw a text. Left alone, typst draws a box and says nothing."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from trips.planning import words

if TYPE_CHECKING:
    import typst

SAMPLES = "AΩЖ東あ한عก"
MAX_SYMBOLS = 300  # distinct ones that are looked up in one text; any more are left out
_CJK = "Chinese, Japanese or Korean"
_SCRIPTS = dict.fromkeys(
    ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "HALFWIDTH", "FULLWIDTH"), _CJK
)


class MissingFont(Exception):
    """The message names the script and the remedy."""


def installed() -> "typst.Fonts":
    return _scan(settings.VOYAGER_FONT_DIR, not settings.VOYAGER_IGNORE_SYSTEM_FONTS)


def require(text: str) -> frozenset[str]:
    """The emoji and other symbols that no font has, to be left out. A missing letter is `MissingFont`."""
    scripts: dict[str, list[str]] = defaultdict(list)
    symbols = []
    for character in sorted(set(text)):
        if unicodedata.category(character)[0] in "LM" and "VARIATION" not in (name := _name(character)):
            first = name.replace("-", " ").partition(" ")[0]
            if first not in ("COMBINING", "MATHEMATICAL", "INFORMATION"):  # accents, and fancy letters
                scripts[_SCRIPTS.get(first, first.title())].append(character)
                continue
        if not character.isascii():
            symbols.append(character)
    missing = {script: found for script, letters in scripts.items() if (found := _first_missing(letters))}
    if missing:
        _scan.cache_clear()  # so that a font installed now is found with no restart
        raise MissingFont(_remedy(missing))
    lacking = [] if _can_draw(symbols) else [s for s in symbols[:MAX_SYMBOLS] if not _can_draw([s])]
    return frozenset([*lacking, *symbols[MAX_SYMBOLS:]] if lacking else ())


def _name(character: str) -> str:
    return unicodedata.name(character, "RARE")


@cache
def _scan(folder: str, system: bool) -> "typst.Fonts":
    import typst

    return typst.Fonts(include_system_fonts=system, font_paths=[Path(folder).expanduser()] if folder else [])


def _can_draw(characters: Iterable[str]) -> bool:
    """PDF/A forbids the missing-glyph box, so typst itself answers, with the fonts that it would use."""
    import typst

    try:
        typst.compile(
            b"#sys.inputs.text",
            font_paths=installed(),
            sys_inputs={"text": " ".join(characters)},
            pdf_standards="a-2b",
        )
    except typst.TypstError as error:
        return "could not be displayed" not in error.diagnostic + error.message
    return True


def _first_missing(letters: Sequence[str]) -> str:
    if _can_draw(letters):
        return ""
    half = len(letters) // 2
    return _first_missing(letters[:half]) or _first_missing(letters[half:]) if half else letters[0]


def _remedy(missing: dict[str, str]) -> str:
    packages = dict.fromkeys("fonts-noto-cjk" if script == _CJK else "fonts-noto-core" for script in missing)
    named = "; ".join(f"{script} letters, such as {letter}" for script, letter in missing.items())
    return (
        f"No installed font has {named}. Install {words.listing(packages)} (on Debian or Ubuntu: "
        f"sudo apt install {' '.join(packages)}), or put a font that has them in the folder named by "
        "VOYAGER_FONT_DIR."
    )
