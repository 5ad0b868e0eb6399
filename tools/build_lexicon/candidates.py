"""List what the supplement should cover next, by the number of trials that use it.

    python tools/build_lexicon/candidates.py trials.jsonl.gz --show unknown --top 500

`unknown` lists words that no term covers, `known` lists terms with the type they get (to catch a wrong sense), and
`phrases` lists pairs of neighbouring terms. Give it no trials that you measure on.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from eligo.core.settings import Settings
from eligo.documents.criterion import Term
from eligo.formats.reading import read_path
from eligo.lexicon.loading import load_lexicon
from eligo.lexicon.preference_rules import RULES
from eligo.lexicon.words import form_of


def unknown(text: str, terms: Sequence[Term]) -> Iterator[str]:
    edges = [0, *(edge for term in terms for edge in (term.start, term.end)), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for word in re.findall(r"[^\W\d_]\w+", text[start:end]):
            if form_of(word) not in RULES.stop_words:
                yield word.lower() if word[1:].islower() else word


def known(text: str, terms: Sequence[Term]) -> Iterator[str]:
    return (f"{text[term.start : term.end].lower()}={term.semantic_type}" for term in terms if term.concept)


def phrases(text: str, terms: Sequence[Term]) -> Iterator[str]:
    for left, right in pairwise(terms):
        if left.concept and right.concept and text[left.end : right.start] in (" ", "-"):
            yield text[left.start : right.end].lower()


def main() -> None:
    listings = {listing.__name__: listing for listing in (unknown, known, phrases)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trials", type=Path)
    parser.add_argument("--show", choices=listings, default="unknown")
    parser.add_argument("--top", type=int, default=500)
    arguments = parser.parse_args()

    lexicon = load_lexicon(None, Settings.from_environment().cache)
    trials: Counter[str] = Counter()
    for document in read_path(arguments.trials):
        text = " ".join(document.text.split())
        terms, _ = lexicon.annotate(text)
        trials.update(set(listings[arguments.show](text, terms)))
    for candidate, count in sorted(trials.items(), key=lambda pair: (-pair[1], pair[0]))[: arguments.top]:
        print(count, candidate, sep="\t")


if __name__ == "__main__":
    main()
