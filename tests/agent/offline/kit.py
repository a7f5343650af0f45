"""Settings to read messages against, and a reading in a form that is short to write down."""

from datetime import date, datetime

from agent.engines.offline.reading import Setting
from agent.engines.offline.understanding import understand
from trips.planning.briefing import first_plan, update_brief
from trips.planning.plan import Item, Kind
from trips.planning.updates import BriefUpdate

TODAY = date(2026, 12, 25)  # a Friday
NEW = Setting(TODAY, first_plan("", "USD"))


def planned(*towns):
    """Two adults, with $4,000, from Saturday 8 to Sunday 16 May."""
    update = BriefUpdate(
        origin="Madrid",
        destinations=[{"place": town} for town in towns],
        keep_order=True,
        start="2027-05-08",
        nights=8,
        adults=2,
        budget={"amount": 4000},
    )
    items = (
        Item(id="stay", kind=Kind.STAY, title="Hotel Example", start=date(2027, 5, 8), end=date(2027, 5, 16)),
        Item(id="picasso", kind=Kind.VISIT, title="Museu Picasso", start=datetime(2027, 5, 11, 10)),
        Item(id="guell", kind=Kind.VISIT, title="Park Güell", start=datetime(2027, 5, 12, 10)),
        Item(id="lunch-tuesday", kind=Kind.MEAL, title="Lunch", start=datetime(2027, 5, 11, 13)),
        Item(id="lunch-wednesday", kind=Kind.MEAL, title="Lunch", start=datetime(2027, 5, 12, 13)),
    )
    return Setting(TODAY, update_brief(NEW.plan, update, TODAY).plan.with_items(*items))


def facts(text, setting=NEW):
    """The update, flat. `to` lists the destinations, each with its details if it has any."""
    update = understand(text, setting).update
    update |= update.pop("requirements", {})
    if "assumptions" in update:
        update["assumed"] = set(update.pop("assumptions"))
    if "destinations" in update:
        stops = [(stop.pop("place").split(", Cat")[0], stop) for stop in update.pop("destinations")]
        update["to"] = [(name, details) if details else name for name, details in stops]
    for name in ("budget", "nightly_ceiling", "food_per_day"):
        if money := update.get(name):
            update[name] = f"{float(money['amount']):g} {money['currency']}" + " each" * money["per_person"]
    return update


def only(found, expected):
    """What was found under the expected names, with "absent" for what wasn't."""
    return {name: found.get(name, "absent") for name in expected}
