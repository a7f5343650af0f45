"""The whole check, as a pure function of a reply and the evidence."""

import re
from collections.abc import Iterable

from agent.guardrail.claims import unfounded
from agent.guardrail.evidence import Evidence, Problem
from agent.guardrail.figures import unsourced
from agent.guardrail.samples import passed_off
from agent.guardrail.sentences import sentences, visible
from agent.markdown import LONGEST_TEXT


def check(reply: str, evidence: Evidence, *, whole: bool = True) -> list[Problem]:
    """Gravest first. A reply that isn't `whole` may break off in the middle of a number."""
    text = visible(reply[:LONGEST_TEXT])
    if not whole:
        text = re.sub(r"\d[\d,.]{0,20}(?<!\.)\Z", "", text)
    own = {sentence for words in evidence.own_words for sentence in sentences(visible(words))}
    stated = [sentence for sentence in dict.fromkeys(sentences(text)) if sentence not in own]
    return [*unfounded(stated, evidence), *passed_off(stated, evidence), *unsourced(text, evidence)]


def correction(problems: Iterable[Problem]) -> str:
    told = " ".join(problem.correction for problem in problems)
    return told and f"Correction: {told}"
