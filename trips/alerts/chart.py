"""A watch's history, laid out for a small SVG."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import groupby

from providers.money import Money
from trips.alerts import comparing
from trips.alerts.models import Watch

WIDTH, HEIGHT, MARGIN = 320, 80, 8  # as the template's viewBox


@dataclass(frozen=True)
class Mark:
    at: datetime
    price: Money | None
    x: int
    y: int


@dataclass(frozen=True)
class Chart:
    marks: list[Mark]
    lines: list[str]  # broken where the offer wasn't found
    bar: Money
    bar_y: int
    lowest: Money
    highest: Money


def chart_of(watch: Watch) -> Chart | None:
    """None until there is a history to show."""
    points = list(watch.points.all())
    amounts = [point.amount for point in points if point.amount is not None]
    if len(points) < 2 or not amounts:
        return None
    bar = comparing.bar(watch)
    low, high = min(*amounts, bar.amount), max(*amounts, bar.amount)

    def x(at: datetime) -> int:
        return MARGIN + round((WIDTH - 2 * MARGIN) * ((at - points[0].at) / (points[-1].at - points[0].at)))

    def y(amount: Decimal) -> int:
        return MARGIN + round((HEIGHT - 2 * MARGIN) * (high - amount) / (high - low or 1))

    marks = [
        Mark(point.at, None, x(point.at), HEIGHT // 2)
        if point.amount is None
        else Mark(point.at, watch.money(point.amount), x(point.at), y(point.amount))
        for point in points
    ]
    runs = groupby(marks, key=lambda mark: mark.price is not None)
    lines = [" ".join(f"{mark.x},{mark.y}" for mark in run) for is_priced, run in runs if is_priced]
    return Chart(marks, lines, bar, y(bar.amount), watch.money(min(amounts)), watch.money(max(amounts)))
