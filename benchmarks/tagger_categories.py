"""How well the bundled tagger gives the main category, on CSV files with the columns `text` and `categories`."""

import argparse
import csv
from pathlib import Path

from eligo.documents.splitting import split
from eligo.evaluation.category_scores import score_labels
from eligo.tagger.loading import load_tagger


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, nargs="+")
    tagger = load_tagger()

    def main_category(text):
        criteria = split(text, "lines")
        return tagger.tag(criteria[0].text if criteria else "").categories[0].id

    for table in parser.parse_args().tables:
        with table.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        gold = [row["categories"].split(";")[0] for row in rows]
        scores = score_labels(gold, [main_category(row["text"]) for row in rows])
        print(f"{table.name}: weighted F1 {scores.weighted.f1:.3f}, macro F1 {scores.macro.f1:.3f}")


if __name__ == "__main__":
    main()
