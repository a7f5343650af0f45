"""An idea's facts in words, the same on its card and in the reply."""

from trips.destinations.estimates import Idea
from trips.planning import words


def journey(idea: Idea) -> str:
    """Such as "about 4½ h nonstop"."""
    if idea.minutes is None:
        return ""
    hours, half = divmod(max(2, round(idea.minutes / 30)), 2)
    by_air = f"by air, {words.count(idea.stops, 'stop')}" if idea.stops else "nonstop"
    return f"about {hours}{'½' * half} h {by_air if idea.mode == 'flight' else f'by {idea.mode}'}"
