"""Single values of a trip file, as people write them."""

import re
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StringConstraints

from providers.money import MAX_AMOUNT, Money, parse_amount

YEARS = range(1900, 2200)


def _moment(value: object) -> datetime | date:
    """ISO 8601 only: 04/05/2027 is a different day on each side of the Atlantic."""
    text = value.strip().upper() if isinstance(value, str) else ""
    if not re.match(r"\d{4}-\d\d-\d\d($|[T ]\d)", text):
        raise ValueError(f"“{str(value)[:40]}” should be written as 2027-05-10 or 2027-05-10T14:30")
    try:
        moment = datetime.fromisoformat(text) if len(text) > 10 else date.fromisoformat(text)
    except ValueError:
        raise ValueError(f"“{text[:40]}” is not a real date or time") from None
    if moment.year not in YEARS:
        raise ValueError(f"the year {moment.year} is out of range")
    return moment


def _day(value: object) -> date:
    moment = _moment(value)
    return moment.date() if isinstance(moment, datetime) else moment


def _instant(value: object) -> datetime:
    moment = _moment(value)
    if not isinstance(moment, datetime) or moment.tzinfo is None:
        raise ValueError("needs a time and an offset, such as 2027-05-10T14:30+02:00")
    return moment


def _money(value: object) -> Money:
    if not (isinstance(value, dict) and "amount" in value and isinstance(value.get("currency"), str)):
        raise ValueError('should be like {"amount": "12.50", "currency": "EUR"}, or null if it is unknown')
    amount, currency = value["amount"], value["currency"].strip().upper()
    if isinstance(amount, bool) or not isinstance(amount, str | int | Decimal):
        raise ValueError(
            "the amount should be a number. For an unknown price, write null for the whole price"
        )
    if isinstance(amount, str):
        amount = amount.strip()
        if not re.fullmatch(r"-?\d+(\.\d+)?", amount):
            return parse_amount(amount, currency)
        typed = parse_amount(amount, currency) if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", amount) else None
        if typed and typed.amount != Decimal(amount):
            raise ValueError(f"the amount “{amount}” is ambiguous. Leave out any thousands separator")
    if not 0 <= Decimal(amount) < MAX_AMOUNT or (money := Money.of(amount, currency)).amount >= MAX_AMOUNT:
        raise ValueError("the amount can't be negative, or a trillion or more")
    return money


def known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"“{name[:40]}” is not a time zone. Use one such as Europe/Madrid") from None
    return name


def _as_word(value: object) -> object:
    return re.sub(r"[\s-]+", "_", value.strip().lower()) if isinstance(value, str) else value


Word = BeforeValidator(_as_word)
Moment = Annotated[datetime | date, PlainValidator(_moment)]
Day = Annotated[date, PlainValidator(_day)]
Instant = Annotated[datetime, PlainValidator(_instant)]
Amount = Annotated[Money, PlainValidator(_money)]
Currency = Annotated[str, AfterValidator(lambda code: Money.of(0, code.strip().upper()).currency)]
Zone = Annotated[str, AfterValidator(known_zone)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Text = Annotated[str, StringConstraints(max_length=5000)]
Link = Annotated[str, StringConstraints(max_length=1000, pattern=r"^https?://[^\s<>\\]+$")]
Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-180, le=180)]
