from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "trips.accounts"
    label = "accounts"
    verbose_name = "Travellers"
