"""Damage to realistic input. All chance comes from the `Random` that is given, so a seed repeats it."""

import re
from copy import deepcopy

# fmt: off
ODD_LETTERS = [
    "\0", "\ud800", "\udfff", "\r", "\n", "\t", "\x1b", "\x85", "\xa0", "\u2028", "\u202e", "\u200d",
    "\ufeff", "\u0301", "İ", "ı", "ß", "ſ", "\u212a", "ﷺ", "²", "½", "٣", "３", "①", "😀", "東", "'", '"',
    "\\", "%s", "{0}", "<b>", "[", "(", "*", "|", "-", ",", ".", ":", ";", "/", "@", "$", "€", " ",
]
ODD_NUMBERS = [
    "0", "-1", "00", "0.001", "1.5", "13", "24", "32", "60", "99", "366", "9999", "32768", "2147483648",
    "999999999999", "9223372036854775808", "9" * 30, "9" * 5000, "1e9", "1e999999", "1e-999999", "NaN",
    "1e99999999", "sNaN", "Infinity", "²", "٣", "1_0", "1,2,3",
]
ODD_TIMES = [
    "0001-01-01", "9999-12-31", "1900-01-01", "2199-12-31", "2027-02-29", "0001-01-01T00:00+14:00",
    "9999-12-31T23:59-12:00", "2027-03-28T02:30", "2027-05-11T10:00+23:59", "00:00", "23:59", "24:00",
]
# fmt: on
ODD_TEXTS = ["", *ODD_LETTERS, *ODD_NUMBERS, *ODD_TIMES, "x" * 301, "../..", "//[", "a\0b"]
ODD_VALUES = [None, True, [], {}, [[]], [None], 0, -1, 0.5, 25, 10**9, 10**30, 1e300, float("nan")]
_PIECE = re.compile(r"\d+|[^\W\d]+|.", re.DOTALL)


def text(random, seeds, longest):
    """A seed after a few edits. One in ten has a stretch repeated to the limit, to find what backtracks."""
    pieces = _PIECE.findall(random.choice(seeds))
    for _ in range(random.randint(1, 3)):
        random.choice(_EDITS)(random, pieces, seeds)
    if random.randrange(10) == 9:
        start, end = _stretch(random, pieces, 3)
        stretch = "".join(pieces[start:end]) or " "
        pieces.insert(start, stretch * ((longest - len("".join(pieces))) // len(stretch)))
    return "".join(pieces)[:longest]


def value(random, seed, longest=5000):
    """For one field of a form or a file: something odd, or what was there with damage."""
    kind = [ODD_TEXTS, ODD_TIMES if re.match(r"\d+[-:]\d", seed) else ODD_NUMBERS, None][random.randrange(3)]
    return random.choice(kind) if kind else text(random, [seed], longest)


def document(random, seed):
    """A copy of a JSON value with a few parts changed, dropped, doubled, swapped or buried."""
    copy = {"whole": deepcopy(seed)}
    for _ in range(random.randint(1, 2)):
        slots = list(_slots(copy))
        node, key = random.choice(slots)
        old, way = node[key], random.randrange(8)
        if way == 0 and node is not copy:
            del node[key]
        elif way == 1:
            node[key] = deepcopy(random.choice(ODD_VALUES))
        elif way == 2:
            alike = [other[name] for other, name in slots if type(other[name]) is type(old)]
            node[key] = deepcopy(random.choice(alike))
        else:
            node[key] = _changed(random, old)
    return copy["whole"]


def _changed(random, old):
    if isinstance(old, list):
        return deepcopy(old * random.choice([0, 2, 21]))
    if isinstance(old, dict):
        for _ in range(random.choice([1, 30])):
            old = {"in": old}
        return old
    if isinstance(old, bool):
        return not old
    if isinstance(old, int | float):
        return random.choice([0, -old, old + 1, old * 1000, 10**9])
    return value(random, old or "")


def _slots(node):
    for key, part in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(part, dict | list):
            yield from _slots(part)


def _stretch(random, pieces, most):
    start = random.randint(0, max(0, len(pieces) - 1))
    return start, start + random.randint(1, most)


def _cut(random, pieces, seeds):
    start, end = _stretch(random, pieces, 4)
    del pieces[start:end]


def _add_a_letter(random, pieces, seeds):
    pieces.insert(random.randint(0, len(pieces)), random.choice(ODD_LETTERS))


def _change_a_number(random, pieces, seeds):
    places = [at for at, piece in enumerate(pieces) if piece.isdigit()] or [_stretch(random, pieces, 1)[0]]
    at = random.choice(places)
    pieces[at : at + 1] = [random.choice([*ODD_NUMBERS, *ODD_TIMES, "0001", str(random.randrange(40))])]


def _borrow(random, pieces, seeds):
    other = _PIECE.findall(random.choice(seeds))
    start, end = _stretch(random, other, 12)
    at = random.randint(0, len(pieces))
    pieces[at:at] = other[start:end]


def _change_case(random, pieces, seeds):
    """Python's patterns take ſ for s and ı for i when they ignore case, and a dictionary doesn't."""
    start, end = _stretch(random, pieces, 20)
    change = random.choice([str.upper, lambda piece: piece.translate(str.maketrans("si", "ſı"))])
    pieces[start:end] = map(change, pieces[start:end])


_EDITS = [_cut, _add_a_letter, _change_a_number, _change_a_number, _borrow, _borrow, _change_case]
