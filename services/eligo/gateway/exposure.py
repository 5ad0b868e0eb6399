"""Listening beyond loopback needs a key."""

import ipaddress
import shlex

from eligo.core.errors import EligoError
from eligo.store.database import Database
from eligo.store.keys import list_keys


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_keys_for(host: str, database: Database) -> None:
    if not is_loopback(host) and all(key.revoked for key in list_keys(database)):
        where = "" if database.settings.database_url else f" --data-dir {shlex.quote(str(database.settings.data))}"
        raise EligoError(f"Eligo will not listen on {host} without a key. Run: eligo keys create NAME --admin{where}")
