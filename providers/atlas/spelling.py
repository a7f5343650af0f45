"""One key for all the ways of spelling a name."""

import re
import unicodedata

_LETTERS = str.maketrans(
    {
        "ø": "o",
        "ł": "l",
        "đ": "d",
        "ð": "d",
        "þ": "th",
        "æ": "ae",
        "œ": "oe",
        "ı": "i",
        "ħ": "h",
        "&": " and ",
    }
    | dict.fromkeys("'’‘ʻʼ`", "")
)
_SHORT = {"saint": "st", "sankt": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}


def name_key(name: str) -> str:
    """The same for "St. Étienne" and "saint-etienne", and for "the Hague" and "Hague"."""
    plain = name.casefold()
    if not plain.isascii():
        plain = "".join(
            char for char in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(char)
        )
    plain = re.sub(r"\b(\w)\.(?=\w\b)", r"\1", plain.translate(_LETTERS))
    words = [_SHORT.get(word, word) for word in re.findall(r"[^\W_]+", plain)]
    return " ".join(words[1:] if len(words) > 1 and words[0] == "the" else words)
