import pytest

from providers.queries import WebQuery
from providers.sources.base import QuotaSpent, SourceError
from providers.sources.tavily import Tavily
from tests.standins.base import Response
from tests.standins.tavily import TavilyStandIn

QUERY = WebQuery(text="Alhambra tickets")


@pytest.fixture
def tavily(settings, db):
    with TavilyStandIn() as standin:
        standin.configure(settings)
        yield standin


def test_the_recorded_reply(tavily, shared_data):
    tavily.fault = Response((shared_data / "replies" / "tavily" / "basic_search.json").read_bytes())
    pages = Tavily().search(QUERY)
    assert len(pages) == 5
    assert (pages[1].title, pages[1].url) == ("Pydantic AI - Pydantic AI", "https://ai.pydantic.dev/")
    assert all(page.excerpt for page in pages)


def test_a_search_costs_one_credit_and_a_long_query_is_cut(tavily):
    assert Tavily().search(WebQuery(text="tapas " * 200))
    assert tavily.requests[0].json()["search_depth"] == "basic"
    assert "found a page" in Tavily().probe()


def test_pages_are_plain_short_and_on_the_web(tavily):
    tavily.pages = [
        (None, "https://www.a.example/", "One\x1b\ntwo " + "1234 " * 900),
        ("B", "ftp://b.example", ""),
    ]
    page, remark = Tavily().search(QUERY)
    assert (page.title, page.excerpt[:8], page.excerpt[-6:]) == ("a.example", "One two ", " 1234…")
    assert len(page.excerpt) <= 1500
    assert "1" in remark.text


def test_refusals_name_their_cause(tavily, settings):
    tavily.fault = Response({"detail": "Over the plan's limit"}, 432)
    with pytest.raises(QuotaSpent):
        Tavily().search(QUERY)
    tavily.fault, settings.TAVILY_API_KEY = None, "tvly-wrong"
    with pytest.raises(SourceError, match="TAVILY_API_KEY"):
        Tavily().search(QUERY)
