"""The example policies, which an install is given once."""

from pathlib import Path
from typing import Any

from django.apps import apps as installed
from django.apps.registry import Apps
from django.db import transaction

from providers.knowledge.models import Collection, Policy, Seeding

EXAMPLES = Path(__file__).parent / "examples"


def seed(apps: Apps = installed, **_signal: Any) -> None:
    """Follows `migrate` and also `flush`, after which a data migration would leave the tables empty."""
    try:
        apps.get_model("knowledge", "Seeding")
    except LookupError:  # this app's migrations aren't applied
        return
    with transaction.atomic():
        _marker, is_first_time = Seeding.objects.get_or_create(collection=Collection.POLICIES)
        if is_first_time:
            for path in sorted(EXAMPLES.glob("*.md")):
                title, _, body = path.read_text(encoding="utf-8").partition("\n\n")
                Policy(slug=path.stem, title=title.removeprefix("# "), body=body, is_example=True).save()
