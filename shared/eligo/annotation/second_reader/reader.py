"""Which passages go to the model, and what becomes of its answers."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from multiprocessing.pool import ThreadPool

from eligo.annotation.second_reader.cache import AnswerCache
from eligo.annotation.second_reader.checking import checked_form
from eligo.annotation.second_reader.opinions import Answers, Opinion
from eligo.annotation.second_reader.prompt import messages_for
from eligo.annotation.second_reader.server import NoAnswerError, Server
from eligo.annotation.second_reader.weighing import weighed
from eligo.core.errors import InputError
from eligo.core.settings import Settings
from eligo.meaning.passage import Passage
from eligo.meaning.reading.settling import Settled

log = logging.getLogger(__name__)

_LONGEST_ASKED = 8_000


class SecondReader:
    def __init__(self, settings: Settings) -> None:
        self.model = settings.second_reader_model
        self._settings = settings
        self._server = Server(settings)
        self._cache = AnswerCache(settings)

    def opinions(self, passages: Sequence[Passage], bundled: Sequence[Settled], answers: Answers) -> dict[int, Opinion]:
        """By index, for the passages below the confidence. `answers` go before the cache's, and gain the new ones."""
        requests = {
            index: self._server.request(messages_for(passage.outline))
            for index, (passage, own) in enumerate(zip(passages, bundled, strict=True))
            if min(own.confidences) < self._settings.second_reader_below and len(passage.text) <= _LONGEST_ASKED
        }
        digests = {index: hashlib.sha256(request).hexdigest() for index, request in requests.items()}
        for digest in digests.values():
            if digest not in answers and (cached := self._cache.get(digest)) is not None:
                answers[digest] = cached
        troubles = self._ask({digests[at]: requests[at] for at in requests if digests[at] not in answers}, answers)
        return {
            index: _opinion(passages[index], bundled[index], answers[digest])
            if digest in answers
            else _unchanged(bundled[index], troubles[digest])
            for index, digest in digests.items()
        }

    def _ask(self, requests: Mapping[str, bytes], answers: Answers) -> dict[str, str]:
        """Gives the trouble with each request that got no answer."""
        troubles: dict[str, str] = {}

        def ask(digest: str) -> None:
            try:
                answers[digest] = self._cache.put(digest, self._server.answer(client, requests[digest]))
            except NoAnswerError as error:
                troubles[digest] = f"its server {error}"

        if requests:
            # Unlike an executor's, this pool's threads do not hold up Ctrl-C until the server has answered.
            with self._server.client() as client, ThreadPool(self._settings.second_reader_requests) as pool:
                pool.map(ask, requests, chunksize=1)
        for trouble in set(troubles.values()):
            log.warning("The second reader gave no answer: %s.", trouble)
        return troubles


def _opinion(passage: Passage, bundled: Settled, answer: str) -> Opinion:
    try:
        return weighed(passage, bundled, checked_form(answer, passage))
    except InputError:
        return _unchanged(bundled, "its answer was refused, as no form of that text")


def _unchanged(bundled: Settled, trouble: str) -> Opinion:
    return Opinion(bundled, ["bundled"] * len(bundled.forms), trouble)
