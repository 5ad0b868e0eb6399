"""Fetching trials by NCT id from the ClinicalTrials.gov v2 API.

This uses urllib because the registry is widely reported to answer httpx with 403.
"""

import re
import time
import urllib.request
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from http.client import HTTPException, InvalidURL
from importlib.metadata import version
from itertools import islice
from typing import TypeVar
from urllib.parse import unquote, urlencode, urljoin, urlsplit

import msgspec

from eligo.core.errors import EligoError
from eligo.core.limits import DEFAULT_LIMITS, Limits
from eligo.documents.document import Document
from eligo.formats.names import NCT_ID
from eligo.formats.reading import checked_documents
from eligo.formats.registries.clinicaltrials import Study, study_document
from eligo.formats.source import Record, failure

# A hundred ids keep the address under 2,000 characters.
_BATCH = 100
_FIELDS = "NCTId,NCTIdAlias,EligibilityModule"
_ATTEMPTS = 7
_TIMEOUT_SECONDS = 30
_LONGEST_WAIT_SECONDS = 120
_MOST_PAGES = 2 * _BATCH
_NOT_THERE = (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND)

_Shape = TypeVar("_Shape")


@dataclass(frozen=True, slots=True)
class _Reply:
    status: int
    reason: str
    headers: Message
    content: bytes


class _Page(msgspec.Struct, rename="camel"):
    studies: list[Study]
    next_page_token: str | None = None


def fetch_documents(
    nct_ids: Iterable[str], base_url: str, *, limits: Limits = DEFAULT_LIMITS, first_wait_seconds: float = 1.0
) -> Iterator[Document]:
    """A document for each id, in order, with status `error` for one that the registry does not have.

    Raises EligoError if the registry stays out of reach. Waits double, unless the registry names one.
    """
    return checked_documents(_records(nct_ids, base_url, first_wait_seconds), limits)


def _records(nct_ids: Iterable[str], base_url: str, first_wait_seconds: float) -> Iterator[Record]:
    ids = (given.strip().upper() for given in nct_ids)
    registry = _Registry(base_url.rstrip("/"), first_wait_seconds)
    while batch := list(islice(ids, _BATCH)):
        found = {}
        for study in registry.studies([id for id in dict.fromkeys(batch) if NCT_ID.fullmatch(id)]):
            names = study.protocol_section.identification_module
            found.update(dict.fromkeys((names.nct_id, *names.nct_id_aliases), study))
        yield from (_record(id, found.get(id)) for id in batch)


def _record(id: str, study: Study | None) -> Record:
    if not NCT_ID.fullmatch(id):
        return failure(id[:40] or "''", "not an NCT id, which is NCT and eight digits.")
    if study is None:
        return failure(id, "not found in ClinicalTrials.gov.")
    document = study_document(study, id)
    if document.id == id:
        return id, document
    warnings = (*document.warnings, f"{id}: the registry now lists this trial as {document.id}.")
    return id, Document(id=id, text=document.text, registry=document.registry, warnings=warnings)


class _Registry:
    def __init__(self, base_url: str, first_wait_seconds: float) -> None:
        self._base_url = re.sub(r"//[^/]*@", "//", base_url, count=1)
        self._first_wait_seconds = first_wait_seconds
        if not re.match("https?://[^/]", self._base_url, re.IGNORECASE):
            raise self._trouble("is not a web address")
        # With these handlers alone, no status raises and no redirect is followed.
        self._opener = urllib.request.OpenerDirector()
        for handler in (urllib.request.ProxyHandler, urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
            self._opener.add_handler(handler())
        self._opener.addheaders = [("User-Agent", f"Eligo/{version('eligo')}"), ("Accept", "application/json")]
        if login := re.match(r"\w+://([^/]*)@", base_url):
            self._opener.addheaders.append(("Authorization", f"Basic {b64encode(unquote(login[1]).encode()).decode()}"))

    def studies(self, ids: Sequence[str]) -> list[Study]:
        """Those of the studies that exist, in any order. A page may be empty though more follow."""
        if not ids:
            return []
        query = {"filter.ids": ",".join(ids), "fields": _FIELDS, "pageSize": str(_BATCH)}
        studies: list[Study] = []
        for _ in range(_MOST_PAGES):
            reply = self._get(f"{self._base_url}/studies", query)
            if reply.status in _NOT_THERE and "pageToken" not in query:
                return self._one_by_one(ids, reply)
            page = self._decoded(reply, _Page)
            studies += page.studies
            if not page.next_page_token:
                return studies
            query["pageToken"] = page.next_page_token
        raise self._trouble("keeps sending further pages")

    def _one_by_one(self, ids: Sequence[str], refusal: _Reply) -> list[Study]:
        """So that an id for which the whole batch is refused costs no other."""
        replies = (self._get(f"{self._base_url}/studies/{id}", {"fields": _FIELDS}) for id in ids)
        studies = [self._decoded(reply, Study) for reply in replies if reply.status not in _NOT_THERE]
        if not studies and refusal.status == HTTPStatus.NOT_FOUND:
            raise self._trouble(f"answered 404 both to a search and for {ids[0]}")
        return studies

    def _get(self, url: str, query: dict[str, str]) -> _Reply:
        for attempt in range(_ATTEMPTS):
            wait = None
            try:
                reply = self._send(url, query)
            except (InvalidURL, ValueError):
                raise self._trouble("is not a web address") from None
            except (OSError, HTTPException) as error:
                problem = f"cannot be reached ({str(getattr(error, 'reason', error)) or type(error).__name__})"
                if attempt >= 2:
                    break
            else:
                if reply.status != HTTPStatus.TOO_MANY_REQUESTS and reply.status < HTTPStatus.INTERNAL_SERVER_ERROR:
                    return reply
                problem, wait = f"still answers {reply.status} {reply.reason}", _retry_after(reply)
            if wait is not None and wait > _LONGEST_WAIT_SECONDS:
                raise self._trouble(f"asks to be left alone for {wait:.0f} seconds")
            if attempt + 1 < _ATTEMPTS:
                time.sleep(self._first_wait_seconds * 2**attempt if wait is None else wait)
        raise self._trouble(problem)

    def _send(self, url: str, query: dict[str, str]) -> _Reply:
        """An old id is redirected to the study's present one. No redirect is followed to another server."""
        reply = self._open(f"{url}?{urlencode(query)}")
        if reply.status // 100 == 3 and "Location" in reply.headers:
            onward = urljoin(url, reply.headers["Location"])
            if urlsplit(onward)[:2] == urlsplit(url)[:2]:
                return self._open(onward)
        return reply

    def _open(self, url: str) -> _Reply:
        with self._opener.open(url, timeout=_TIMEOUT_SECONDS) as response:
            return _Reply(response.status, response.reason, response.headers, response.read())

    def _decoded(self, reply: _Reply, shape: type[_Shape]) -> _Shape:
        if reply.status != HTTPStatus.OK:
            raise self._trouble(f"answered {reply.status} {reply.reason}")
        try:
            return msgspec.json.decode(reply.content, type=shape)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise self._trouble(f"does not answer as the v2 API does ({error})") from None

    def _trouble(self, what: str) -> EligoError:
        return EligoError(
            f"The registry at {self._base_url} {what}. Try again later, check ELIGO_REGISTRY_URL, "
            "or download the trials as JSON from ClinicalTrials.gov and give the file."
        )


def _retry_after(reply: _Reply) -> float | None:
    """The header holds seconds or a date."""
    value = reply.headers.get("Retry-After", "").strip()
    try:
        return (
            float(value)
            if value.isdigit()
            else max(0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
        )
    except (ValueError, TypeError):
        return None
