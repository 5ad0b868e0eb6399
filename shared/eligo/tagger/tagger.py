"""Running a model. Texts go through one at a time: int8 scales are taken over the whole input, so in a batch a text's
result would depend on its neighbours."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from eligo.core.records import Record
from eligo.documents.criterion import CategoryScore
from eligo.documents.entity import Entity, Relation
from eligo.documents.span import Span
from eligo.meaning.passage import Passage
from eligo.meaning.reading.decoding import Guess
from eligo.tagger.archive import FORM_GRAPHS, GRAPHS, Archive
from eligo.tagger.decoding import (
    LOWEST_SCORE,
    NO_CRITERION,
    Candidate,
    candidates_of,
    categories_of_each,
    choose,
    links_of,
)
from eligo.tagger.encoding import EncoderWindow, Floats, TextEncoder, candidate_spans
from eligo.tagger.form_reader import Encoded, guess_forms
from eligo.tagger.hint_rows import StoredHintRows
from eligo.tagger.mentions import WindowMention, candidate_gaps, gap_rows, mention_rows, pair_rows
from eligo.tagger.ngrams import ngram_scores
from eligo.tagger.spec import ScoreThresholds

_Key = tuple[tuple[Span, ...], str]
# The type and the score of the relation from one mention to another.
_Links = dict[tuple[_Key, _Key], tuple[str, float]]


class Tagging(Record, frozen=True):
    """Offsets point into the text that was tagged. `categories` is empty if the model was trained on none."""

    entities: tuple[Entity, ...]
    relations: tuple[Relation, ...]
    categories: tuple[CategoryScore, ...]
    vector: Floats
    # For `Tagger.guess_each`.
    encoded: Encoded = ()


class EncoderPass(Record, frozen=True, kw_only=True):
    """What one pass of the encoder says of a window, before any threshold."""

    window: EncoderWindow
    states: Floats
    candidates: Sequence[Candidate]
    category_logits: Floats
    vector: Floats


class _Found(Record, frozen=True):
    """What a window adds to its text: the mentions that it answers for, and every relation that it sees."""

    scores: dict[_Key, float]
    links: _Links


@cache
def _share_working_memory() -> None:
    """Otherwise each of a model's graphs keeps as much as its longest input took."""
    arena = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", arena, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


def open_session(graph: bytes | Path) -> onnxruntime.InferenceSession:
    _share_working_memory()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Memory plans are kept for each shape of input, and nearly every text has a new one.
    options.enable_mem_pattern = False
    if isinstance(graph, Path):  # See `Archive.folder`.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class Tagger:
    def __init__(self, archive: Archive, version: str) -> None:
        self.version = version
        self.spec = archive.spec
        self.card = archive.card
        hints = StoredHintRows(archive.folder) if archive.folder else archive.hint_words
        self._encoder = TextEncoder(Tokenizer.from_str(archive.tokenizer), hints, self.spec.window_pieces)
        self._reader, self._gaps, self._links = (open_session(archive.graph(name)) for name in GRAPHS)
        self._forms = {name: open_session(archive.graph(name)) for name in FORM_GRAPHS if self.spec.labels.forms}
        self._ngram_weights = archive.ngram_weights
        self._units = int(self._reader.get_outputs()[-1].shape[-1])

    def tag(self, text: str) -> Tagging:
        """Tag one criterion's clean text, however long."""
        return self.tag_each([text])[0]

    def tag_each(self, texts: Sequence[str]) -> list[Tagging]:
        """The same as `tag` for each, but stage by stage, as one runs far faster while it is in the CPU cache."""
        windows = [list(self._encoder.windows(text)) for text in texts]
        readings = self._read_each([window for of_text in windows for window in of_text], LOWEST_SCORE)
        found = self._find_each(readings, self.spec.thresholds)
        parts = [slice(*ends) for ends in pairwise(accumulate(map(len, windows), initial=0))]
        categories = self.categories_each([readings[part] for part in parts])
        vectors = [self._vector(readings[part]) for part in parts]
        return [
            Tagging(*_numbered(text, found[part]), scored, vector, [(own.window, own.states) for own in readings[part]])
            for text, part, scored, vector in zip(texts, parts, categories, vectors, strict=True)
        ]

    def guess_each(self, passages: Sequence[Passage], taggings: Mapping[str, Tagging]) -> list[Guess | None]:
        """Each passage's forms, given this model's tagging of each line's text. The model must know forms."""
        lines = ([taggings[text].encoded for text, _ in passage.outline.lines] for passage in passages)
        return guess_forms(self._forms, list(zip(passages, lines, strict=True)))

    def read(self, text: str, lowest: float = LOWEST_SCORE) -> list[EncoderPass]:
        """The costly half of `tag`, for trying several thresholds on one text with `extract`."""
        return self._read_each(list(self._encoder.windows(text)), lowest)

    def extract(
        self, text: str, readings: Sequence[EncoderPass], thresholds: ScoreThresholds
    ) -> tuple[tuple[Entity, ...], tuple[Relation, ...]]:
        return _numbered(text, self._find_each(readings, thresholds))

    def _read_each(self, windows: Sequence[EncoderWindow], lowest: float) -> list[EncoderPass]:
        outputs = [self._run(window) for window in windows]
        return [self._reading(window, output, lowest) for window, output in zip(windows, outputs, strict=True)]

    def _run(self, window: EncoderWindow) -> Sequence[Floats]:
        span_first, span_last = candidate_spans(len(window.words))
        inputs = {"pieces": window.pieces, "shapes": window.shapes, "hints": window.hints}
        inputs |= {"first": window.first, "last": window.last, "span_first": span_first, "span_last": span_last}
        return list(self._reader.run(None, inputs))

    def _reading(self, window: EncoderWindow, outputs: Sequence[Floats], lowest: float) -> EncoderPass:
        states, scores, logits, vector = outputs
        candidates = candidates_of(scores, len(window.words), lowest) if self.spec.labels.entity_types else []
        return EncoderPass(window=window, states=states, candidates=candidates, category_logits=logits, vector=vector)

    def _find_each(self, readings: Sequence[EncoderPass], thresholds: ScoreThresholds) -> list[_Found]:
        chosen = [choose(reading.candidates, thresholds) for reading in readings]
        mentions = [
            sorted([self.mention(reading, candidate) for candidate in own], key=lambda mention: mention[:3])
            for reading, own in zip(readings, chosen, strict=True)
        ]
        inputs = [self._link_inputs(reading, own) for reading, own in zip(readings, mentions, strict=True)]
        scores = [self._links.run(None, own)[0] if own else None for own in inputs]
        return [
            self._found(reading.window, own, linked, thresholds.relation)
            for reading, own, linked in zip(readings, mentions, scores, strict=True)
        ]

    def link_scores(self, reading: EncoderPass, mentions: Sequence[WindowMention]) -> Floats | None:
        """For each of `candidate_pairs`, the chance of no relation and then that of each type."""
        inputs = self._link_inputs(reading, mentions)
        return self._links.run(None, inputs)[0] if inputs else None

    def _link_inputs(self, reading: EncoderPass, mentions: Sequence[WindowMention]) -> dict[str, np.ndarray] | None:
        if len(mentions) < 2 or not self.spec.labels.relation_types:
            return None
        rows = mention_rows(reading.window, mentions)
        return {"states": reading.states, "mentions": rows, "pairs": pair_rows(rows)}

    def _found(
        self, window: EncoderWindow, mentions: Sequence[WindowMention], link_scores: Floats | None, threshold: float
    ) -> _Found:
        labels = self.spec.labels
        keys = [(mention.spans(window), labels.entity_types[mention.label]) for mention in mentions]
        owned = {key: m.score for key, m in zip(keys, mentions, strict=True) if key[0][0][0] in window.owned}
        links: _Links = {}
        for link in () if link_scores is None else links_of(link_scores, mentions, labels.relation_types, threshold):
            links.setdefault((keys[link.source], keys[link.target]), (link.type, link.score))
        return _Found(owned, links)

    def mention(self, reading: EncoderPass, candidate: Candidate) -> WindowMention:
        """The candidate, with its gap placed if it has one."""
        score, first, last, label, gapped = candidate
        mention = WindowMention(first, last, label, None, score)
        if not gapped:
            return mention
        (logits,) = self._gaps.run(None, {"states": reading.states, "gaps": gap_rows(reading.window, mention)})
        gap_first, gap_last = (first + int(ends[logits.argmax()]) for ends in candidate_gaps(last - first + 1))
        return mention._replace(gap=(gap_first, gap_last))

    def categories_each(self, texts: Sequence[Sequence[EncoderPass]]) -> list[tuple[CategoryScore, ...]]:
        names, worded = self.spec.labels.categories, [readings for readings in texts if readings]
        if not (names and worded):
            return [(CategoryScore(id=NO_CRITERION),) if names else ()] * len(texts)
        logits = [pool_windows([reading.category_logits for reading in readings]) for readings in worded]
        pieces = [np.concatenate([reading.window.pieces for reading in readings]) for readings in worded]
        ngrams = [ngram_scores(self._ngram_weights, own) for own in pieces]
        scored = iter(categories_of_each(np.array(logits), np.array(ngrams), names, self.spec.calibration))
        return [next(scored) if readings else (CategoryScore(id=NO_CRITERION),) for readings in texts]

    def _vector(self, readings: Sequence[EncoderPass]) -> Floats:
        if not readings:
            return np.zeros(self._units, np.float32)
        total = sum((reading.vector for reading in readings[1:]), readings[0].vector)
        vector: Floats = total / np.sqrt(total @ total)
        return vector


def pool_windows(logits: Sequence[Floats]) -> Floats:
    """The main category is that of the text as a whole; any other applies if it does in one window."""
    if len(logits) == 1:
        return logits[0]
    main, applies = np.hsplit(np.stack(logits), 2)
    return np.concatenate([main.mean(axis=0), applies.max(axis=0)])


def _numbered(text: str, by_window: Sequence[_Found]) -> tuple[tuple[Entity, ...], tuple[Relation, ...]]:
    """Entities in the text's order, a wider one before those inside it, and relations in the order of their ends."""
    found = {key: score for own in by_window for key, score in own.scores.items()}
    links = {ends: link for own in reversed(by_window) for ends, link in own.links.items()}
    order = sorted(found, key=lambda key: (key[0][0][0], -key[0][-1][1], key))
    numbers = {key: number for number, key in enumerate(order, start=1)}
    entities = tuple(
        Entity(
            id=f"T{number}",
            type=kind,
            spans=spans,
            text=" ".join([text[start:end] for start, end in spans]),
            score=round(found[spans, kind], 3),
        )
        for (spans, kind), number in numbers.items()
    )
    ends = sorted((numbers[a], numbers[b], *link) for (a, b), link in links.items() if a in numbers and b in numbers)
    return entities, tuple(Relation(type=t, source=f"T{a}", target=f"T{b}", score=round(s, 3)) for a, b, t, s in ends)
