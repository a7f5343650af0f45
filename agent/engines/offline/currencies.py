"""The names of currencies, and questions about changing one into another."""

import re
from typing import Any

from agent.engines.offline.reading import Setting
from agent.engines.offline.text import NUMBER, Message, number
from providers.money import parse_amount
from providers.rates import CURRENCIES

# Where a sign or a name is shared, the account's own currency wins, and otherwise the first.
_NAMES = {
    r"us ?\$|us dollars?": "USD",
    r"ca?\$|canadian dollars?": "CAD",
    r"au?\$|australian dollars?": "AUD",
    r"nz\$": "NZD",
    r"hk\$": "HKD",
    r"s\$": "SGD",
    r"r\$|reais": "BRL",
    r"\$|dollars?|bucks": "USD CAD AUD NZD SGD HKD MXN",
    r"€|euros?": "EUR",
    r"£|pounds?(?: sterling)?|quid": "GBP",
    r"yen": "JPY",
    r"¥": "JPY CNY",
    r"yuan|rmb": "CNY",
    r"₹|rupees?|rs\.?": "INR",
    r"₩|won(?!')": "KRW",
    r"(?:swiss )?francs?": "CHF",
    r"mexican pesos?": "MXN",
    r"pesos?": "MXN PHP ARS CLP COP",
    r"swedish kron[aoe]r?": "SEK",
    r"norwegian kroner?": "NOK",
    r"danish kroner?": "DKK",
    r"kr|kronor|kroner": "SEK NOK DKK ISK",
    r"฿|baht": "THB",
    r"zł|zloty": "PLN",
    r"rand": "ZAR",
}
_WORDLIKE_CODES = {"ALL", "TRY", "TOP", "CUP", "MAD", "PEN", "GEL", "BOB", "SOS", "MOP"}
UNIT = "|".join([*_NAMES, *(code.lower() for code in CURRENCIES if code not in _WORDLIKE_CODES)])
_SPOKEN = rf"(?<![a-z])(?:{UNIT})s?(?![a-z])"
_FIGURE = rf"\d[\d,.]{{0,14}}(?<![,.])|{NUMBER}"


def code_of(unit: str | None, setting: Setting) -> str:
    usual = setting.brief.budget.currency if setting.brief.budget else setting.currency
    if not unit:
        return usual
    named = (codes for name, codes in _NAMES.items() if re.fullmatch(f"(?:{name})s?", unit))
    codes = next(named, unit[:3].upper()).split()
    return next((code for code in (usual, setting.currency) if code in codes), codes[0])


def conversion(clause: Message, setting: Setting) -> dict[str, Any] | None:
    """For "50 euros in dollars" or "pesos to the pound". Two amounts are two prices, and no question."""
    said = list(re.finditer(rf"(?:({_FIGURE}) ?)?({_SPOKEN})(?:(?<=\W) ?({_FIGURE}))?", clause.lower))
    counted = [match for match in said if match[1] or match[3]]
    if not said or len(counted) > 1:
        return None
    first = (counted or said)[0]
    source = code_of(first[2], setting)
    others = [code for match in said if (code := code_of(match[2], setting)) != source]
    if not others:
        return None
    arguments: dict[str, Any] = {"currency": source, "into": others[0]}
    if figure := first[1] or first[3]:
        try:
            amount = parse_amount(figure, source).amount if figure[0].isdigit() else number(figure)
        except ValueError:
            return arguments
        arguments["amount"] = float(amount)
    return arguments
