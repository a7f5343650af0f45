"""Other people's text, in a reply's Markdown."""

import re


def literal(text: str) -> str:
    """One line that Markdown will show as it is."""
    return re.sub(r"[\\`*_\[\]<>#|~&]", r"\\\g<0>", " ".join(text.split()))


def block_quote(text: str) -> str:
    return "\n>\n".join(f"> {literal(line)}" for line in text.splitlines())
