from typing import ClassVar

from django.conf import settings
from django.db import models
from django.views.decorators.debug import sensitive_variables
from pydantic import TypeAdapter

from providers.orders import PassengerDetails
from trips.models import public_id
from trips.passengers import vault

_DETAILS = TypeAdapter(PassengerDetails)


class _NotDeleted(models.Manager["Passenger"]):
    def get_queryset(self) -> models.QuerySet["Passenger"]:
        return super().get_queryset().exclude(sealed="")


class Passenger(models.Model):
    """Someone whom an account books for. Write one through `trips.passengers.roster`.

    Deleting empties the row and keeps it, so that its number never comes to mean someone else.
    """

    id = models.CharField(primary_key=True, max_length=20, default=public_id, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="passengers")
    number = models.PositiveSmallIntegerField(help_text="The model knows them as [Passenger N].")
    sealed = models.TextField(editable=False, help_text="Their details, encrypted.")

    objects: ClassVar[_NotDeleted] = _NotDeleted()
    with_deleted: ClassVar[models.Manager["Passenger"]] = models.Manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(name="passenger_numbered_once", fields=["owner", "number"])]

    def __str__(self) -> str:
        return f"[Passenger {self.number}]"

    @property
    def details(self) -> PassengerDetails:
        """Raises `vault.Unreadable` if no key opens them."""
        return _DETAILS.validate_json(vault.unseal(self.sealed))

    @property
    def details_if_readable(self) -> PassengerDetails | None:
        try:
            return self.details
        except vault.Unreadable:
            return None


@sensitive_variables()
def seal(details: PassengerDetails) -> str:
    return vault.seal(_DETAILS.dump_json(details))
