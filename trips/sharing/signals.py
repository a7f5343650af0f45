from django.dispatch import Signal

# Sent with `trip` and `user`, under the trip's lock, when that person is removed or becomes a viewer.
rights_lost = Signal()
