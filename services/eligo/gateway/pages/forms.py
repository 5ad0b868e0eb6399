"""What every form that starts a job does: each error is kept with its field, and one sending makes one job."""

import hashlib
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from flask import request

from eligo.core.errors import ConflictError, EligoError, InputError
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.controls import Control
from eligo.gateway.pages.wording import in_page_words
from eligo.gateway.submitting import submit_job
from eligo.jobs.request import parse_options
from eligo.store.submission import job_with_key

# The key of an error that is no one field's.
WHOLE_FORM = ""


class Errors(dict[str, str]):
    """A message for each field's name. `forms.html` shows them."""

    @contextmanager
    def at(self, field: str) -> Iterator[None]:
        try:
            yield
        except EligoError as error:
            self.setdefault(field, in_page_words(error))

    def read(self, controls: Iterable[Control]) -> dict[str, Any]:
        """What was typed into the controls, by option."""
        values = {}
        for control in controls:
            with self.at(control.name):
                values[control.option] = control.read(request.form)
        return {option: value for option, value in values.items() if value is not None}

    def check(self, given: Mapping[str, Any], options: type) -> None:
        """Options that do not go together are laid to the first without which they would."""
        if not self and (problem := _problem(given, options)):
            without = {name: {key: given[key] for key in given if key != name} for name in given}
            field = next((name for name, rest in without.items() if not _problem(rest, options)), WHOLE_FORM)
            self[field] = in_page_words(problem)


def started_already(kind_name: str) -> str | None:
    """The job that this very sending has started, as after a double click."""
    key = _key(kind_name)
    return key and job_with_key(database(), caller(), key)


def start_once(kind_name: str, body: Mapping[str, Any]) -> str:
    try:
        return submit_job(kind_name, body, _key(kind_name))
    except (ConflictError, InputError):  # Its twin's uploads have other ids, or the twin has used them up.
        if job_id := started_already(kind_name):
            return job_id
        raise


def _key(kind_name: str) -> str | None:
    """The field `once` is new whenever a form is drawn. A form that is changed and sent again is another sending."""
    if "once" not in request.form:
        return None
    files = [(name, file.filename, file.stream.seek(0, io.SEEK_END)) for name, file in request.files.items(multi=True)]
    sent = [kind_name, request.path, list(request.form.items(multi=True)), files]
    return f"page-{hashlib.sha256(json.dumps(sent).encode()).hexdigest()}"


def _problem(given: Mapping[str, Any], options: type) -> InputError | None:
    try:
        parse_options(given, options)
    except InputError as error:
        return error
    return None
