"""Text as the terms that are indexed. Passages store theirs, so a change here needs them indexed again."""

import re
import unicodedata

from Stemmer import Stemmer  # type: ignore[import-not-found]

from providers.atlas.spelling import name_key

# Chinese, Japanese, Korean and Thai, where a space doesn't mark the end of a word.
_UNSPACED = re.compile("([\u0e01-\u0e5b\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]+)")
_CLITIC = re.compile(r"(?i)(?<=\w)['’ʼ](?:s|re|ve|ll|d|m)\b|\b[dl]['’](?=\w)")
_GRAMMAR = """
    a about again all also am an and another any anyone anything are arent as at be because been being both
    but by can cannot cant could couldnt did didnt do does doesnt doing dont each either else even ever for
    from had has have having he her here him his how i if im in into is isnt it its ive just may me might
    mine must my myself no not of off on once one only onto or our ours out own shall she should so some
    someone something still such than that the their them then there these they this those though to too up
    us very was we were what whats when where whether which while who whom whose why will with wont would
    you your yours
"""
_STOP_WORDS = frozenset(_GRAMMAR.split())


def terms(text: str) -> list[str]:
    """Stems with no case or accent, and overlapping pairs of characters for scripts without spaces."""
    stemmer = Stemmer("english", 0)  # cheap to make, and not safe to share between threads
    found: list[str] = []
    for index, run in enumerate(_UNSPACED.split(_CLITIC.sub("", unicodedata.normalize("NFKC", text)))):
        if index % 2:
            found += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
        else:
            found += stemmer.stemWords([word for word in name_key(run).split() if word not in _STOP_WORDS])
    return found
