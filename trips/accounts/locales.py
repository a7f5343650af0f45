"""The locales that an account can choose for its dates and amounts."""

from datetime import date
from functools import cache

from babel import Locale
from babel.dates import format_date
from babel.numbers import format_decimal, get_territory_currencies
from django.core.exceptions import ValidationError
from django.utils.translation.trans_real import parse_accept_lang_header

from providers.rates import CURRENCIES

DEFAULT = "en_US"
# A language's first entry serves a browser that names no country, or one not listed.
LOCALES = """
    en_US en_GB en_AU en_CA en_IE en_IN en_NZ en_SG en_ZA cs_CZ da_DK de_DE de_AT de_CH el_GR es_ES es_AR
    es_CL es_CO es_MX fi_FI fr_FR fr_BE fr_CA fr_CH hi_IN hu_HU id_ID is_IS it_IT ja_JP ko_KR ms_MY nb_NO
    nl_NL nl_BE pl_PL pt_BR pt_PT ro_RO ru_RU sv_SE th_TH tr_TR uk_UA vi_VN zh_CN zh_HK zh_TW
""".split()  # noqa: SIM905


def from_browser(accept_language: str) -> str:
    """The listed locale that best fits an Accept-Language header."""
    for tag, _quality in parse_accept_lang_header(accept_language):
        language, *rest = tag.split("-")
        same_language = [locale for locale in LOCALES if locale.startswith(f"{language}_")]
        same_country = [locale for locale in same_language if locale[-2:].lower() in rest]
        if same_language:
            return (same_country or same_language)[0]
    return DEFAULT


def currency_of(locale: str) -> str:
    """That of its country, if Voyager has a rate for it."""
    return next((code for code in get_territory_currencies(locale[-2:]) if code in CURRENCIES), "USD")


def validate(locale: str) -> None:
    if locale not in LOCALES:
        raise ValidationError(f"Choose one of {', '.join(LOCALES)}.")


@cache
def choices() -> list[tuple[str, str]]:
    return sorted(((locale, _label(locale)) for locale in LOCALES), key=lambda choice: choice[1])


def _label(locale: str) -> str:
    day = format_date(date(2027, 5, 31), "short", locale)
    return f"{Locale.parse(locale).english_name} · {day} · {format_decimal(1234.5, locale=locale)}"
