"""What some searches would take from the paid quotas, worked out before any of them is made."""

from collections import Counter
from collections.abc import Iterable

from django.utils import timezone

from providers import gateway, quota
from providers.models import Usage
from providers.queries import FlightQuery, StayQuery
from providers.quota import Payer
from providers.services import SERVICES
from providers.sources.registry import sources_for

# The most that one search takes, as docs/sources/gateway.md has it, where that is more than one request.
_MOST_REQUESTS = {("serpapi", "return"): 4, ("serpapi", "stay"): 2}


def most_requests(query: FlightQuery | StayQuery) -> Counter[str]:
    """By service. Empty for samples, and for a search that is cached."""
    names = [source.name for source in sources_for(query)]
    paid = [name for name in names if name in SERVICES and SERVICES[name].key_setting]
    if not paid or gateway.is_cached(query):
        return Counter()
    shape = "stay" if isinstance(query, StayQuery) else "return" if len(query.legs) > 1 else "one way"
    return Counter({name: _MOST_REQUESTS.get((name, shape), 1) for name in paid})


def requests_left(names: Iterable[str], payer: Payer) -> Counter[str]:
    """By service: the least of what the month, this payer's day and one turn still allow."""
    today = Usage.objects.filter(payer=payer.id, since=timezone.now().date())

    def left(name: str) -> int:
        used = {
            "monthly": quota.used_this_month(SERVICES[name]),
            "daily": today.filter(service=name).values_list("used", flat=True).first() or 0,
            "turn": payer.used[name],
        }
        return max(0, min(quota.limit(SERVICES[name], period) - count for period, count in used.items()))

    return Counter({name: left(name) for name in names})
