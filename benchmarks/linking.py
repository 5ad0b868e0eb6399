"""How often a mention gets the OMOP concept that people gave it, and whether all spellings of a thing get one id.

python benchmarks/linking.py concepts ATHENA MENTIONS
python benchmarks/linking.py spellings TRIALS THINGS

Each line of MENTIONS (gzipped JSONL) has `id`, `text`, and `mentions` with `start`, `end`, `concept_id` and
`concept_name`. THINGS is a JSON object that gives each thing a regular expression for the whole of its mentions.
"""

import argparse
import gzip
import json
import re
from collections import Counter
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from eligo.annotation.annotator import Annotator
from eligo.annotation.components import ComponentFiles, load_components
from eligo.core.settings import Settings
from eligo.documents.cleaning import clean_text
from eligo.documents.document import Document
from eligo.formats.reading import read_path
from eligo.lexicon.omop.importing import import_athena
from eligo.lexicon.omop.linking import EXACT, load_linker

CODED = ("Condition", "Drug", "Measurement", "Procedure")


def concepts(annotator: Annotator, athena: Path, mentions: Path) -> dict[str, float]:
    """Only mentions that the tagger found with the same span count. A concept is right by its id or its name."""
    counts = Counter[str]()
    with TemporaryDirectory() as folder, gzip.open(mentions, "rt", encoding="utf-8") as lines:
        import_athena([(athena.name, athena)], Path(folder, "vocabulary"))
        linker = load_linker(Path(folder, "vocabulary"))
        for row in map(json.loads, lines):
            document = linker.link(annotator.annotate(Document(id=row["id"], text=row["text"]), "lines"))
            found = {entity.spans: entity.concepts for entity in document.entities if entity.type in CODED}
            for gold in row["mentions"]:
                if (given := found.get(((gold["start"], gold["end"]),))) is None:
                    continue
                right = [
                    c.id == str(gold["concept_id"]) or c.name.lower() == gold["concept_name"].lower() for c in given
                ]
                applied = [hit for hit, c in zip(right, given, strict=True) if c.match in {*EXACT, "broader"}]
                counts.update(
                    all=1, first=any(right[:1]), five=any(right[:5]), applied=bool(applied), right=any(applied[:5])
                )
    return {
        "mentions": counts["all"],
        "the first concept is right": counts["first"] / counts["all"],
        "one of the first five is": counts["five"] / counts["all"],
        "a concept is applied": counts["applied"] / counts["all"],
        "of those, right": counts["right"] / counts["applied"],
    }


def spellings(annotator: Annotator, trials: Path, things: Path) -> dict[str, float]:
    """The share of a thing's mentions that have its commonest id, and 0 if another thing has that id too."""
    ids = {pattern: Counter[str]() for pattern in json.loads(things.read_text(encoding="utf-8")).values()}
    for entity in (e for trial in read_path(trials) for e in annotator.annotate(trial).entities if e.type in CODED):
        for pattern, seen in ids.items():
            if re.fullmatch(pattern, clean_text(entity.text), re.IGNORECASE):
                seen[entity.concepts[0].id if entity.concepts else ""] += 1
    groups = [(seen, max(filter(None, seen), key=seen.__getitem__, default="")) for seen in ids.values() if seen]
    owners = Counter(usual for _, usual in groups)
    shares = [seen[usual] / seen.total() if usual and owners[usual] == 1 else 0 for seen, usual in groups]
    return {"things": len(shares), "mentions with their thing's id": mean(shares)}


def main() -> None:
    measures = {"concepts": concepts, "spellings": spellings}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("files", type=Path, nargs=2)
    arguments = parser.parse_args()
    annotator = Annotator(load_components(ComponentFiles(), Settings.from_environment().cache))
    for name, figure in measures[arguments.measure](annotator, *arguments.files).items():
        print(f"{name:32}{round(figure, 3):>8}")


if __name__ == "__main__":
    main()
