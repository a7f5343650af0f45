"""Mistakes in the settings of a Voyager that other machines reach."""

from django.conf import settings

from voyager.serving.addresses import DEFAULT_SITE


def fatal_mistake() -> str:
    """One with which no page could be served."""
    if settings.SECURE_SSL_REDIRECT and not settings.VOYAGER_TRUSTED_PROXIES:
        return (
            "VOYAGER_SITE_URL is https, which takes a proxy in front of Voyager. "
            "Set VOYAGER_TRUSTED_PROXIES to its address, such as 127.0.0.1."
        )
    return ""


def mistakes() -> list[str]:
    risks = {
        "VOYAGER_DEBUG shows settings and code to everyone: unset it.": settings.DEBUG,
        "Set VOYAGER_SITE_URL, or links will lead to 127.0.0.1.": settings.VOYAGER_SITE_URL == DEFAULT_SITE,
        "VOYAGER_SECRET_KEY needs 50 random characters or more.": len(settings.SECRET_KEY) < 50,
        "Name the hosts in VOYAGER_ALLOWED_HOSTS: with * a reset link can be sent astray.": (
            "*" in settings.ALLOWED_HOSTS
        ),
        "VOYAGER_TRUSTED_PROXIES trusts everyone, so anyone can dodge the rate limits.": any(
            network.prefixlen == 0 for network in settings.VOYAGER_TRUSTED_PROXIES
        ),
    }
    return [message for message, applies in {fatal_mistake(): True, **risks}.items() if message and applies]
