"""A Django app: add "oblivio.django" to `INSTALLED_APPS`."""

from ._handle import account_id, erase_within, get_handle, reset

__all__ = ["account_id", "erase_within", "get_handle", "reset"]
