"""What every page must pass, at every size and in both colour schemes."""

from axe_playwright_python.sync_playwright import Axe

from tests.journeys.steps import fits

_AXE = Axe()
_FULL = {"resultTypes": ["violations"]}
# The schemes differ only in colour, so one of them needs only the rules about it.
_OPTIONS = {"dark": _FULL | {"runOnly": ["color-contrast", "link-in-text-block"]}, "light": _FULL}
_FADES_END = """Promise.allSettled(
    document.getAnimations().filter((each) => each instanceof CSSTransition).map((each) => each.finished)
)"""


def audit(page):
    """No sideways scroll, and nothing that axe-core calls serious, in light and in dark."""
    assert fits(page), f"{page.url} scrolls sideways"
    for scheme, options in _OPTIONS.items():
        # Colours that are still fading would be judged at their midpoint.
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.evaluate(_FADES_END)
        serious = [
            (violation["id"], [node["html"][:160] for node in violation["nodes"][:3]])
            for violation in _AXE.run(page, options=options).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert not serious, f"{page.url} in {scheme}: {serious}"
