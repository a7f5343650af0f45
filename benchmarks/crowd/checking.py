"""What one page was sent of one turn, held against what the model said.

A reply arrives as whole replacements. Each must be the start of what the model said, word for word, and no
shorter than the last. The turn must end once, with all its words and with its card.
"""

import re
from dataclasses import dataclass, field

_TURN = re.compile(r'<li class="turn" id="turn-(\d+)"[^>]* data-status="(\w+)"')
_REPLY = re.compile(r'<div class="reply" id="reply-(\d+)"[^>]*>(.*?)</div>', re.DOTALL)
_TAG = re.compile(r"<[^>]*>")
_WORD = re.compile(r"\w+")
_CARD = '<ul class="options '


@dataclass
class Following:
    message: str
    said: str  # by the model, as Markdown
    faults: list[str] = field(default_factory=list)
    status: str = ""
    # When the page first had the turn, its first word, its last word and its end.
    shown_at: float | None = None
    began_at: float | None = None
    whole_at: float | None = None
    ended_at: float | None = None
    longest_silence: float = 0  # between one word and the next

    def __post_init__(self) -> None:
        self._expected = _WORD.findall(self.said)
        self._turn_id = ""
        self._count = self._last_frame = 0
        self._grew_at = 0.0
        self._has_card = False

    @property
    def has_ended(self) -> bool:
        return self.status not in ("", "running")

    def take(self, frame: str, now: float) -> None:
        turn, reply = _TURN.search(frame), _REPLY.search(frame)
        if turn and f"{self.message}</p>" in frame:
            if self._turn_id not in ("", turn[1]):
                self.faults.append("doubled: one message became two turns")
            self._turn_id = turn[1]
            self.shown_at = self.shown_at or now
        if not reply or reply[1] != self._turn_id:
            return
        if self.has_ended or hash(frame) == self._last_frame:
            self.faults.append("doubled: a fragment came again")
        self._last_frame = hash(frame)
        self._read(_WORD.findall(_TAG.sub(" ", reply[2])), now)
        if turn:
            self.status = turn[2]
            self.ended_at = now if self.has_ended else None
            self._has_card |= _CARD in frame

    def close(self) -> None:
        """Nothing more is going to come."""
        if not self.has_ended:
            self.faults.append("lost: the turn's end")
        elif self._count < len(self._expected):
            self.faults.append("lost: the last words")
        elif not self._has_card:
            self.faults.append("lost: the card")

    def _read(self, words: list[str], now: float) -> None:
        if words != self._expected[: len(words)]:
            self.faults.append("lost or doubled: words in the reply")
        elif len(words) < self._count:
            self.faults.append("lost: words that had been shown")
        elif len(words) > self._count:
            if self.began_at:
                self.longest_silence = max(self.longest_silence, now - self._grew_at)
            self.began_at, self._grew_at = self.began_at or now, now
            if len(words) == len(self._expected):
                self.whole_at = now
        self._count = len(words)
