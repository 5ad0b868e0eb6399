"""What speaks against a reading: the network's own hesitation, and checks of the form against the text."""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from eligo.meaning.forms.types import Ask, Form, Has, If, phrases
from eligo.meaning.forms.verdicts import decides_nothing
from eligo.meaning.passage import Passage
from eligo.meaning.quantities.unread import unread_numbers
from eligo.meaning.reading.anchors import Anchor, Use
from eligo.meaning.reading.chart import Signed
from eligo.meaning.reading.confidence import DOUBTS
from eligo.meaning.reading.layout import PARTS, USES, Floats
from eligo.meaning.vocabulary.cues import ALLOWANCES, EXCEPTIONS, NEGATIONS

_AGAINST = NEGATIONS | {"absent", "bar", "ban"}
_PROVISOS = ALLOWANCES | EXCEPTIONS | {"if", "provided"}
_SHORTEST_WORD = 4
_PHRASES = (
    (PARTS.index("only"), "extra qualifiers", "missed qualifiers"),
    (PARTS.index("but"), "extra exceptions", "missed exceptions"),
)


def _surprise(chance: float) -> float:
    return 0.0 if chance >= 1 else -math.log(chance if chance > 1e-3 else 1e-3)


class Doubts:
    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self._lines = [index for index, line in enumerate(passage.lines) for _ in range(line.first, line.stop)]
        self._rows = [dict.fromkeys(DOUBTS, 0.0) for _ in passage.lines]

    def table(self) -> Floats:
        """A row for each line and a column for each of `DOUBTS`. Each cell is 0 or more, and they add up."""
        return np.array([list(row.values()) for row in self._rows], dtype=np.float32)

    def _add(self, line: int, name: str, amount: float) -> None:
        self._rows[line][name] += amount

    def of_anchors(self, anchors: Sequence[Anchor], kinds: Floats, numbers: Sequence[Sequence[Use]]) -> None:
        missed = (-np.log(np.maximum(kinds[:, 0], 1e-3))).tolist()
        for anchor, uses in zip(anchors, numbers, strict=True):
            line, (_, *chances) = self._lines[anchor.word], kinds[anchor.word].tolist()
            for word in anchor.words:
                missed[word] = 0
            self._add(line, "extra leaf", _surprise(anchor.chance * max(chances) / sum(chances)))
            if anchor.kind == "has":
                self._of_parts(anchor, line)
                self._add(line, "numbers", sum([_surprise(use.chance) for use in uses]))
        for index, line_words in enumerate(self._passage.lines):
            self._add(index, "missed leaf", sum(missed[line_words.first : line_words.stop]))

    def _of_parts(self, anchor: Anchor, line: int) -> None:
        """Where a phrase ends matters little. Whether there is one does."""
        highest = np.maximum.reduce(anchor.parts).tolist()
        for part, extra, missed in _PHRASES:
            if part in anchor.chosen:
                chances = anchor.parts[:, part].tolist()
                apart = [*chances, 0]
                for own, run in groupby(range(len(chances)), anchor.chosen.__getitem__):
                    if own == part:
                        words = list(run)
                        self._add(line, extra, _surprise(max(chances[words[0] : words[-1] + 1])))
                        for word in range(words[0] - 1, words[-1] + 2):
                            apart[word] = 0
                highest[part] = max(apart)
            self._add(line, missed, _surprise(1 - highest[part]))
        self._add(line, "edges", _surprise(min(np.maximum.reduce(anchor.parts, 1).tolist())))

    def of_sign(self, signed: Signed, chance: float) -> None:
        self._add(signed.line, "signs", _surprise(chance) * (0.2 if isinstance(signed.leaf, Ask) else 1))

    def of_joins(self, signed: Sequence[Signed], chances: Floats, chosen: Sequence[Sequence[int]]) -> None:
        """`chosen` is as `chart.chosen_joins` gives it. A doubt belongs to the line where the two leaves meet."""
        paths = [self._passage.lines[leaf.line].path for leaf in signed]
        asked = [isinstance(leaf.leaf, Ask) for leaf in signed]
        for later in range(1, len(signed)):
            joins = enumerate(chosen[later])
            own = [1 if asked[at] and asked[later] else chances.item(at, later, join) for at, join in joins]
            earlier = own.index(min(own))
            self._add(max(set(paths[earlier]) & set(paths[later])), "joins", _surprise(own[earlier]))

    def of_text(
        self, signed: Sequence[Signed], anchors: Sequence[Anchor], numbers: Sequence[Sequence[Use]], uses: Floats
    ) -> None:
        """Words and numbers that no leaf accounts for, and signs that the cue words do not bear out."""
        passage, words = self._passage, self._passage.words
        read = {anchor.word for anchor in anchors}
        for span in [span for leaf in signed for _, phrase in phrases(leaf.leaf) for span in phrase]:
            read.update(range(*words.within(*span)))
        for at in unread_numbers(words, passage.amounts):
            self._add(self._lines[at], "garbled number", at not in read)
        things = [own for anchor, own in zip(anchors, numbers, strict=True) if anchor.kind == "has"]
        for at, amount in enumerate(passage.amounts):
            taken = any(own[at].name != "none" for own in things)
            unused = not (taken or amount.restates) and read.isdisjoint(range(amount.first, amount.stop))
            self._add(self._lines[amount.first], "unused number", unused)
        self._of_cues(signed, read)
        self._of_allowances(signed)
        for amount in passage.amounts:
            read.update(range(amount.first, amount.stop), range(amount.reference_first, amount.reference_stop))
        tested = (1 - uses[:, 0] - uses[:, USES.index("moot")]).tolist()
        for index, line in enumerate(passage.lines):
            unread = [at for at in range(line.first, line.stop) if at not in read]
            self._add(index, "unread words", sum([len(words.folded[at]) >= _SHORTEST_WORD for at in unread]) / 10)
            self._add(index, "missed words", math.log1p(max(0, sum([tested[at] for at in unread]))))
            self._add(index, "length", (line.stop - line.first) / 50)

    def _of_cues(self, signed: Sequence[Signed], read: set[int]) -> None:
        passage = self._passage
        for index, line in enumerate(passage.lines):
            own = [leaf for leaf in signed if leaf.line == index and not isinstance(leaf.leaf, Ask)]
            if not own:
                continue
            cues = [cue for cue in passage.cues if self._lines[cue.first] in line.path and cue.first not in read]
            kinds = {cue.kind for cue in cues}
            turned = any(leaf.wanted == (passage.section == "exclusion") and not leaf.test for leaf in own)
            timed = any(isinstance(leaf.leaf, Has) and leaf.leaf.within for leaf in own)
            against = not kinds.isdisjoint(NEGATIONS if passage.section == "exclusion" else _AGAINST)
            self._add(index, "cues", not (kinds or timed) if turned else against)
            self._add(index, "provisos", len(kinds & _PROVISOS))
            self._add(index, "leaves", (len(own) - 1) / 4)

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
            self._add(index, "foregone", decides_nothing(form))
