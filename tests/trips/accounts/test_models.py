import pytest
from django.db import IntegrityError


def test_an_email_belongs_to_one_account_in_any_case(user, django_user_model):
    with pytest.raises(IntegrityError):
        django_user_model.objects.create(email=user.email.upper())
