"""School holidays. Their dates differ by school and by year, so they are asked for and never guessed."""

from agent.engines.offline.reading import Reading, Setting
from agent.engines.offline.text import Message

_ON_UNKNOWN_DATES = (
    r"half[ -]?terms?(?: (?:week|holidays?|break))?|mid-?term(?: break)?|reading week"
    r"|(?<!\ba )(?:spring|fall|semester) break|(?<=march )break"
    r"|(?:school|uni(?:versity)?|college) (?:holidays?|hols|vacations?|breaks?)"
)
# These leave a choice of days, so a date is assumed, and told as that.
_LONG_STRETCH = (
    r"(?:(?<=summer )|(?<=easter )|(?<=christmas ))(?:school holidays?|holidays|hols)|term[ -]time"
)
_RULED_OUT = (
    r"(?:not|avoid(?:ing)?|outside|except|before|after)(?: (?:of|in|at|over|during|the)){0,2}(?: \w{3,9})?"
)
_MOVING = r"go|going|move|change|instead|make it|(?:how|what) about"
_CHECK = "School holidays differ from place to place and I don't know yours, so check the dates."


def read(message: Message, setting: Setting, reading: Reading, *, has_days: bool) -> bool:
    """Whether it has to ask for the days."""
    vague = message.take(_LONG_STRETCH)
    named = message.take(_ON_UNKNOWN_DATES)
    if has_days or not (vague or named):
        return False
    is_dated = "start" in reading.brief or (setting.plan.items and not message.says(_MOVING))
    if vague or is_dated or message.before(named[0].start(), _RULED_OUT):
        reading.note(_CHECK)
        return False
    reading.question = (
        f"The dates of “{message.typed(named[0])}” differ from school to school. "
        "Which days do you want to leave and come back?"
    )
    return True
