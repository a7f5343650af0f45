import pytest

from agent.markdown import LONGEST_HTML, Growing, to_html


def test_ordinary_markdown_is_drawn():
    html = to_html("**Rome**\n\n- [Tickets](https://example.com/)")
    assert "<strong>Rome</strong>" in html
    assert 'href="https://example.com/"' in html
    assert "noopener" in html


def test_a_policy_is_cited_by_a_link_on_this_site():
    assert 'href="/policies/bags/#cabin-bags"' in to_html("[Bags](/policies/bags/#cabin-bags)")


@pytest.mark.parametrize(
    ("text", "absent"),
    [
        ('<div hx-get="/" id="trip-head">', "<div"),
        ("![map](https://example.com/map.png)", "<img"),
        ("![map][m]\n\n[m]: //example.com/map.png", "<img"),
        ('<img src="https://example.com/map.png">', "<img"),
        ("<script>alert(1)</script>", "<script"),
        ("[go](JaVa&#115;cript:alert(1))", "href"),
        ("<javascript:alert(1)>", "href"),
        ("[go](data:image/png;base64,AAAA)", "href"),
        ("[go](javascript:alert(1))", "href"),
        ("|a|\n|-:|\n|b|", "style"),
    ],
)
def test_nothing_active_gets_through(text, absent):
    assert absent not in to_html(text)


def test_a_table_cannot_swell_a_reply():
    assert len(to_html("|a" * 100 + "|\n" + "|-" * 100 + "|\n" + "|b|\n" * 160)) <= LONGEST_HTML


@pytest.mark.parametrize(
    "text",
    [
        "*a\n\nb*\n\n1. a\n\n2. b\n\n   more\n\n**So** on\n\n# Head\n\n> q\n\nEnd\n\n|a|\n|-|\n|b|\n\nZ",
        "Code:\n\n```\nx\n\ny\n```\n\nSee [it][1]\n\nNow\n\n[1]: https://example.com/",
    ],
)
def test_a_reply_drawn_as_it_grows_is_the_same_as_drawn_whole(text):
    growing = Growing()
    for length in [*range(len(text) + 1), 9, 0]:
        assert growing.to_html(text[:length]) == to_html(text[:length])


def test_only_a_short_addition_without_a_table_is_quick_to_draw():
    growing, long = Growing(), "word " * 400
    assert not growing.is_quick(long)
    growing.to_html(long)
    assert growing.is_quick(f"{long}\n\nMore")
    assert not growing.is_quick(f"{long}\n\n|a|")
