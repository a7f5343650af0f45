import pytest
from django.contrib.auth.models import Permission


@pytest.fixture
def hire(django_user_model):
    def hire(name, permission="change_escalation"):
        member = django_user_model.objects.create_user(f"{name}@example.com", is_staff=True)
        member.user_permissions.set(Permission.objects.filter(codename=permission))
        return member

    return hire


@pytest.fixture
def staff(hire):
    return hire("staff")
