from django import template

from trips.escalations.models import Escalation

register = template.Library()


@register.simple_tag
def open_escalations() -> int:
    return Escalation.objects.filter(status=Escalation.Status.OPEN).count()
