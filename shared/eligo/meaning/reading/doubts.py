"""What speaks against a reading: the network's own hesitation, and checks of the form against the text."""

import math
from collections.abc import Sequence

import numpy as np

from eligo.meaning.forms.types import Ask, Form, Has, If, leaves, phrases
from eligo.meaning.forms.verdicts import decides_nothing
from eligo.meaning.passage import Passage
from eligo.meaning.quantities.unread import unread_numbers
from eligo.meaning.reading.anchors import Anchor
from eligo.meaning.reading.chart import Signed
from eligo.meaning.reading.confidence import DOUBTS
from eligo.meaning.reading.layout import PARTS, USES, Floats
from eligo.meaning.vocabulary.cues import ALLOWANCES, EXCEPTIONS, NEGATIONS

_AGAINST = NEGATIONS | {"absent", "bar", "ban"}
_SHORTEST_WORD = 4
_COLUMNS = {name: column for column, name in enumerate(DOUBTS)}


def _surprise(chance: float) -> float:
    return -math.log(min(max(chance, 1e-3), 1))


class Doubts:
    """`table` has a row for each line and a column for each of `DOUBTS`. Each cell is 0 or more, and they add up."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self._lines = [index for index, line in enumerate(passage.lines) for _ in range(line.first, line.stop)]
        self.table = np.zeros((len(passage.lines), len(DOUBTS)), dtype=np.float32)

    def _add(self, line: int, name: str, amount: float) -> None:
        if amount:
            self.table[line, _COLUMNS[name]] += amount

    def of_anchors(self, anchors: Sequence[Anchor], kinds: Floats, numbers: Floats) -> None:
        missed = -np.log(np.maximum(kinds[:, 0], 1e-3))
        for anchor, own in zip(anchors, numbers, strict=True):
            line = self._lines[anchor.word]
            missed[list(anchor.words)] = 0
            sureness = float(kinds[anchor.word, 1:].max() / kinds[anchor.word, 1:].sum())
            self._add(line, "extra leaf", _surprise(anchor.chance * sureness))
            if anchor.kind == "has":
                self._of_parts(anchor, line)
                self._add(line, "numbers", sum(map(_surprise, own.max(1).tolist())))
        for index, line_words in enumerate(self._passage.lines):
            self._add(index, "missed leaf", float(missed[line_words.first : line_words.stop].sum()))

    def _of_parts(self, anchor: Anchor, line: int) -> None:
        """Where a phrase ends matters little. Whether there is one does."""
        for name, part in (("qualifiers", PARTS.index("only")), ("exceptions", PARTS.index("but"))):
            chances = anchor.parts[:, part]
            if part not in anchor.chosen:
                self._add(line, f"missed {name}", _surprise(1 - float(chances.max())))
                continue
            taken = np.array([0, *anchor.chosen, 0]) == part
            edges = np.flatnonzero(taken[1:] != taken[:-1]).reshape(-1, 2).tolist()
            self._add(line, f"extra {name}", sum(_surprise(float(chances[a:b].max())) for a, b in edges))
            near = taken[:-2] | taken[1:-1] | taken[2:]
            self._add(line, f"missed {name}", _surprise(1 - float((chances * ~near).max())))
        self._add(line, "edges", _surprise(float(anchor.parts.max(1).min())))

    def of_signs(self, signed: Sequence[Signed], chances: Floats) -> None:
        for leaf, chance in zip(signed, chances.tolist(), strict=True):
            self._add(leaf.line, "signs", _surprise(chance) * (0.2 if isinstance(leaf.leaf, Ask) else 1))

    def of_joins(self, signed: Sequence[Signed], chances: Floats) -> None:
        """`chances` is of the join that each pair was given. A doubt belongs to the line where the two meet."""
        paths = [self._passage.lines[leaf.line].path for leaf in signed]
        asked = np.array([isinstance(leaf.leaf, Ask) for leaf in signed])
        for later in range(1, len(signed)):
            own = np.where(asked[:later] & asked[later], 1, chances[:later, later])
            earlier = int(own.argmin())
            self._add(max(set(paths[earlier]) & set(paths[later])), "joins", _surprise(float(own[earlier])))

    def of_text(self, signed: Sequence[Signed], anchors: Sequence[Anchor], numbers: Floats, uses: Floats) -> None:
        """Words and numbers that no leaf accounts for, and signs that the cue words do not bear out."""
        passage, words = self._passage, self._passage.words
        read = np.zeros(len(words), dtype=bool)
        for span in (span for leaf in signed for _, phrase in phrases(leaf.leaf) for span in phrase):
            read[slice(*words.within(*span))] = True
        read[[anchor.word for anchor in anchors]] = True
        for at in unread_numbers(words, passage.amounts):
            self._add(self._lines[at], "garbled number", not read[at])
        used = (numbers.argmax(2) > 0)[[anchor.kind == "has" for anchor in anchors]].any(0).tolist()
        for amount, taken in zip(passage.amounts, used, strict=True):
            unused = not (taken or amount.restates or read[amount.first : amount.stop].any())
            self._add(self._lines[amount.first], "unused number", unused)
        self._of_cues(signed, read)
        self._of_allowances(signed)
        for amount in passage.amounts:
            read[amount.first : amount.stop] = read[amount.reference_first : amount.reference_stop] = True
        tested = (1 - uses[:, 0] - uses[:, USES.index("moot")]) * ~read
        for index, line in enumerate(passage.lines):
            unread = sum(
                len(words.folded[at]) >= _SHORTEST_WORD and not read[at] for at in range(line.first, line.stop)
            )
            self._add(index, "unread words", unread / 10)
            self._add(index, "missed words", math.log1p(max(0, float(tested[line.first : line.stop].sum()))))
            self._add(index, "length", (line.stop - line.first) / 50)

    def _of_cues(self, signed: Sequence[Signed], read: np.ndarray) -> None:
        passage = self._passage
        for index, line in enumerate(passage.lines):
            own = [leaf for leaf in signed if leaf.line == index and not isinstance(leaf.leaf, Ask)]
            cues = [cue for cue in passage.cues if self._lines[cue.first] in line.path and not read[cue.first]]
            kinds = {cue.kind for cue in cues}
            turned = any(leaf.wanted == (passage.section == "exclusion") and not leaf.test for leaf in own)
            timed = any(isinstance(leaf.leaf, Has) and leaf.leaf.within for leaf in own)
            against = not kinds.isdisjoint(NEGATIONS if passage.section == "exclusion" else _AGAINST)
            self._add(index, "cues", bool(own) and (against and not turned or turned and not (kinds or timed)))  # noqa: RUF021
            self._add(index, "provisos", bool(own) and len(kinds & (ALLOWANCES | EXCEPTIONS | {"if", "provided"})))
            self._add(index, "leaves", max(0, len(own) - 1) / 4)

    def _of_allowances(self, signed: Sequence[Signed]) -> None:
        """A thing is tested outright, though its sentence allows something and makes no exception or condition."""
        passage = self._passage
        allowing = {passage.sentences[cue.first] for cue in passage.cues if cue.kind in ALLOWANCES}
        for sentence in allowing:
            own = [
                (leaf, leaf.leaf)
                for leaf in signed
                if isinstance(leaf.leaf, Has) and passage.sentence_at(leaf.leaf.name[0][0]) == sentence
            ]
            self._add(
                self._lines[sentence], "allowance", bool(own) and not any(one.test or has.but for one, has in own)
            )

    def of_forms(self, forms: Sequence[Form]) -> None:
        for index, form in enumerate(forms):
            self._add(index, "conditions", isinstance(form, If))
            self._add(index, "foregone", len(leaves(form)) > 1 and decides_nothing(form))
