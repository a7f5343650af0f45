import pytest

from agent.markdown import LONGEST_HTML, to_html


def test_ordinary_markdown_is_drawn():
    html = to_html("**Rome**\n\n- [Tickets](https://example.com/)")
    assert "<strong>Rome</strong>" in html
    assert 'href="https://example.com/"' in html
    assert "noopener" in html


@pytest.mark.parametrize(
    ("text", "absent"),
    [
        ('<div hx-get="/" id="trip-head">', "<div"),
        ("![map](https://example.com/map.png)", "<img"),
        ("[go](javascript:alert(1))", "href"),
        ("|a|\n|-:|\n|b|", "style"),
    ],
)
def test_nothing_active_gets_through(text, absent):
    assert absent not in to_html(text)


def test_a_table_cannot_swell_a_reply():
    assert len(to_html("|a" * 100 + "|\n" + "|-" * 100 + "|\n" + "|b|\n" * 160)) <= LONGEST_HTML
