"""How the time to align and to evaluate one document grows with its entities, against comparing every pair.

python benchmarks/alignment.py
"""

import random
import time
from collections.abc import Callable
from functools import partial

from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.evaluation.alignment import align
from eligo.evaluation.evaluating import evaluate
from eligo.evaluation.mentions import ScoredMention

SIZES = (1_000, 10_000, 100_000)
MOST_FOR_ALL_PAIRS = 10_000
TYPES = ("Condition", "Drug", "Qualifier", "Value", "Temporal")
WORD = "word "


def document(entities: int, seed: int) -> Document:
    """Entities of one to four words at random places, so that many nest and few agree. A tenth are discontinuous,
    and one covers the whole text."""
    generator = random.Random(seed)
    text = WORD * (2 * entities + 10)

    def words(first: int, count: int) -> tuple[int, int]:
        return first * len(WORD), (first + count) * len(WORD) - 1

    found = [Entity(type="Condition", spans=((0, len(text) - seed),))]
    while len(found) < entities:
        first = generator.randrange(2 * entities)
        tail = (words(first + 6, 1),) if generator.random() < 0.1 else ()
        found.append(Entity(type=generator.choice(TYPES), spans=(words(first, generator.randint(1, 4)), *tail)))
    return Document(id="d", text=text, entities=tuple(found))


def all_pairs(gold: Document, predicted: Document) -> int:
    """Only the first thing that a plain implementation does: ask of each pair whether its extents overlap."""
    extents = [(entity.start, entity.end) for entity in predicted.entities]
    return sum(
        sum(1 for other_start, other_end in extents if other_start < end and start < other_end)
        for start, end in ((entity.start, entity.end) for entity in gold.entities)
    )


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(runs))


def main() -> None:
    print("| Entities on each side | Alignment | Whole report | Testing every pair |\n|--:|--:|--:|--:|")
    for size in SIZES:
        gold, predicted = document(size, seed=1), document(size, seed=2)
        sides = [
            [ScoredMention(type=each.type, spans=each.spans) for each in side.entities] for side in (gold, predicted)
        ]
        aligning = seconds(partial(align, *sides))
        reporting = seconds(partial(evaluate, [gold], [predicted]), runs=1)
        plain = f"{seconds(partial(all_pairs, gold, predicted), 1):.2f} s" if size <= MOST_FOR_ALL_PAIRS else ""
        print(f"| {size:,} | {aligning:.3f} s | {reporting:.2f} s | {plain} |", flush=True)


if __name__ == "__main__":
    main()
