"""What is said about a watch, in the same words on the page, in the conversation and by email."""

from providers.money import Money
from providers.services import label_of
from trips.alerts import comparing
from trips.alerts.models import Drop, Watch
from trips.planning import words

NEXT_STEP = "The trip keeps its own price until someone refreshes it, and prices can change at any time."


def price(watch: Watch, money: Money) -> str:
    return money.format(watch.user.locale)


def aim(watch: Watch) -> str:
    """Completes "I'll tell you when…"."""
    bar = f"{price(watch, comparing.bar(watch))} or less"
    if watch.told_amount is not None:
        return f"it falls another {comparing.WORTH_TELLING}%, to {bar}"
    return f"it is {bar}" if watch.target else f"it falls by {comparing.WORTH_TELLING}%, to {bar}"


def headline(drop: Drop) -> str:
    watch = drop.watch
    return f"Price drop: {watch.title} is now {price(watch, watch.money(drop.amount))}"


def news(drop: Drop) -> str:
    watch = drop.watch
    was, now = watch.money(drop.previous_amount), watch.money(drop.amount)
    basis = "estimated" if watch.offer.receipt.estimated else "quoted"
    told = (
        f"{headline(drop)} for {words.party(watch.offer.party)}, "
        f"as {basis} through {label_of(watch.source)}. "
        f"That is {price(watch, was - now)} less than {price(watch, was)}."
    )
    return f"{told} Your target was {price(watch, watch.target)}." if watch.target else told


def setback(watch: Watch) -> str:
    """Why the last attempt brought no price, if it didn't."""
    source = label_of(watch.source)
    reasons: dict[str, str] = {
        Watch.Outcome.NOT_FOUND: f"Not found at the last check: {source} didn't list it on the same terms.",
        Watch.Outcome.FAILED: f"{source} gave no full answer at the last attempt. Voyager will try again.",
        Watch.Outcome.WAITING: f"The next check is waiting: price alerts have used their share of {source} "
        "searches for now.",
    }
    return reasons.get(watch.outcome, "")
