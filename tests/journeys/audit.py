"""What every page must pass, at every size and in both colour schemes."""

from axe_playwright_python.sync_playwright import Axe

from tests.conftest import THOROUGH
from tests.journeys.conftest import PHONE
from tests.journeys.steps import fits

_AXE = Axe().axe_script
_SERIOUS_VIOLATIONS = """async () => {
    // Colours that are still fading would be judged at their midpoint.
    const fades = document.getAnimations().filter((each) => each instanceof CSSTransition);
    await Promise.allSettled(fades.map((each) => each.finished));
    const milder = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(milder.map((rule) => [rule.id, { enabled: false }]));
    const { violations } = await axe.run({ rules, resultTypes: ["violations"] });
    return violations.map(({ id, nodes }) => [id, nodes.slice(0, 3).map((node) => node.html.slice(0, 160))]);
}"""


def audit(page):
    """No sideways scroll, and nothing that axe-core calls serious."""
    assert fits(page), f"{page.url} scrolls sideways"
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE)
    usually = "dark" if page.viewport_size["width"] <= PHONE["width"] else "light"
    for scheme in ("dark", "light") if THOROUGH else [usually]:
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        serious = page.evaluate(_SERIOUS_VIOLATIONS)
        assert not serious, f"{page.url} in {scheme}: {serious}"
