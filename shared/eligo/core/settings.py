"""The operator's settings: each field is read from the variable `ELIGO_` + its name in capitals."""

import hashlib
import os
import re
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec
import platformdirs

from eligo.core.errors import InputError
from eligo.core.limits import DEFAULT_LIMITS, Limits

Group = TypeVar("Group", "Settings", Limits)
NotNegative = Annotated[float, msgspec.Meta(ge=0)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """`allowed_bases`, `allowed_hosts` and `callback_hosts` are lists with commas between their items."""

    data_dir: str = platformdirs.user_data_dir("eligo")
    cache_dir: str = platformdirs.user_cache_dir("eligo")
    database_url: str = ""
    broker_url: str = ""
    registry_url: str = "https://clinicaltrials.gov/api/v2"
    allowed_bases: str = "sentence-transformers/all-MiniLM-L6-v2"
    allowed_hosts: str = ""
    callback_hosts: str = ""
    log_format: Literal["text", "json"] = "text"
    lease_seconds: Annotated[float, msgspec.Meta(ge=3)] = 15.0
    drain_seconds: NotNegative = 25.0
    stall_seconds: Annotated[float, msgspec.Meta(ge=1)] = 60.0
    retention_days: NotNegative = 0.0
    second_reader_url: Annotated[str, msgspec.Meta(pattern=r"^https?://[^/\s]\S*$")] = field(default="", repr=False)
    second_reader_model: str = ""
    second_reader_key: Annotated[str, msgspec.Meta(pattern=r"^[!-~]+$")] = field(default="", repr=False)
    second_reader_below: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.8
    second_reader_seconds: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 60.0
    second_reader_requests: Annotated[int, msgspec.Meta(ge=1, le=32)] = 4
    limits: Limits = DEFAULT_LIMITS

    def __post_init__(self) -> None:
        if bool(self.second_reader_url) != bool(self.second_reader_model):
            raise InputError("A second reader needs both ELIGO_SECOND_READER_URL and ELIGO_SECOND_READER_MODEL.")

    @classmethod
    def from_environment(cls) -> "Settings":
        return replace(_read(Settings, "ELIGO_"), limits=_read(Limits, "ELIGO_MAX_"))

    @property
    def data(self) -> Path:
        """Where the SQLite database is, and the messages of the file broker."""
        return Path(self.data_dir).expanduser().absolute()

    @property
    def cache(self) -> Path:
        """Where things that can be made again are kept: search indexes and copies of stored files."""
        return Path(self.cache_dir).expanduser()

    @property
    def catalog_cache(self) -> Path:
        """Each database has its own, so that it can tell which copies are of things that it has deleted."""
        database = re.sub(r"//[^/]*@|\?.*", "", self.database_url) or str(self.data.resolve())
        return self.cache / "catalog" / hashlib.sha256(os.fsencode(database)).hexdigest()[:16]


def _read(group: type[Group], prefix: str) -> Group:
    given = {each.name: value for each in fields(group) if (value := os.environ.get(prefix + each.name.upper()))}
    try:
        return msgspec.convert(given, group, strict=False)
    except msgspec.ValidationError as error:
        problem = re.sub(r"`\$\.(\w+)`", lambda found: prefix + found[1].upper(), str(error))
        raise InputError(f"A setting has a wrong value. {problem}") from None
