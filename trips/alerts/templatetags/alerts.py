from weakref import WeakKeyDictionary

from django import template

from trips.alerts import chart, watching, wording
from trips.alerts.models import Watch
from trips.planning.plan import Item
from trips.views.reading import Reading

register = template.Library()
register.filter("aim", wording.aim)
register.filter("setback", wording.setback)
register.filter("chart", chart.chart_of)
register.filter("obstacle", watching.obstacle)

_watches: WeakKeyDictionary[Reading, dict[str, Watch]] = WeakKeyDictionary()


@register.filter
def watched_by(item: Item, reading: Reading) -> Watch | None:
    """One query serves all the entries of a page."""
    if reading not in _watches:
        _watches[reading] = {watch.offer_id: watch for watch in watching.on_trip(reading.access)}
    return _watches[reading].get(item.offer.id) if item.offer else None
