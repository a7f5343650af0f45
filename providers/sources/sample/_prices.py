"""What sample flights and stays share: seasons, currency and the receipt."""

from datetime import date

from providers.geo import Position
from providers.money import Money
from providers.offers import Receipt
from providers.rates import Rates

RECEIPT = Receipt(source="sample", synthetic=True)

# January to December, north of the equator.
_SUMMER_PEAK = (0.84, 0.84, 0.9, 0.97, 1.02, 1.14, 1.2, 1.17, 1.04, 0.96, 0.86, 0.9)
_WINTER_PEAK = (1.1, 1.1, 1.07, 1.0, 0.93, 0.95, 1.0, 1.0, 0.9, 0.94, 1.0, 1.06)
_WINTER_SUN_LATITUDES = (-20, 27)
_CHRISTMAS = 1.25


def season_factor(position: Position, day: date) -> float:
    if position.lat > _WINTER_SUN_LATITUDES[1]:
        factor = _SUMMER_PEAK[day.month - 1]
    elif position.lat < _WINTER_SUN_LATITUDES[0]:
        factor = _SUMMER_PEAK[(day.month + 5) % 12]
    else:
        factor = _WINTER_PEAK[day.month - 1]
    return factor if (1, 2) < (day.month, day.day) < (12, 19) else factor * _CHRISTMAS


def price_in(currency: str, dollars: float) -> Money:
    """In whole units of the currency, or of dollars where no rate is known."""
    price = Money.of(round(dollars), "USD")
    converted = Rates().convert(price, currency) or price
    return Money.of(round(converted.amount), converted.currency)
