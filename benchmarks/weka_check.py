"""The paper's five classifiers beside Weka's, with its default options, on the same features and the same split.

    apt-get install weka
    python benchmarks/weka_check.py TRAIN.csv TEST.csv [--sample 3403] [--words 200]

Weka's IB1 and NNge take many minutes on thousands of words, so both sides get the commonest `--words` only.
"""

import argparse
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from category_data import labelled_criteria

from eligo.categories.choices import LEARNER_NAMES, PAPER_REPRESENTATIONS
from eligo.categories.examples import sample
from eligo.categories.features import Weighting, count_features
from eligo.categories.training import LEARNERS
from eligo.evaluation.category_scores import score_labels

WEKA = {
    "tree": "trees.J48",
    "bayes_net": "bayes.BayesNet",
    "naive_bayes": "bayes.NaiveBayes",
    "nnge": "rules.NNge",
    "ib1": "lazy.IB1",
}


def write_arff(path, features, labels, categories):
    lines = ["@relation criteria", *(f"@attribute f{column} numeric" for column in range(features.shape[1]))]
    lines += [f"@attribute category {{{','.join(categories)}}}", "@data"]
    rows = zip(features.toarray(), labels, strict=True)
    path.write_text("\n".join(lines + [",".join([*(f"{value:.7g}" for value in row), label]) for row, label in rows]))


def weka_predictions(jar, classifier, folder, categories):
    command = ["java", "-XX:+UseSerialGC", "-cp", jar, f"weka.classifiers.{classifier}"]
    command += ["-t", folder / "train.arff", "-T", folder / "test.arff", "-p", "0"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    # A line is the instance, the actual class and the predicted one, whose name may be cut short but has its number.
    return [categories[int(number) - 1] for number in re.findall(r"^\s*\d+\s+\d+:\S+\s+(\d+):", output, re.M)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--sample", type=int, default=3403)
    parser.add_argument("--words", type=int, default=200)
    parser.add_argument("--jar", default="/usr/share/java/weka.jar")
    arguments = parser.parse_args()

    training, test = sample(labelled_criteria(arguments.train), arguments.sample, 0), labelled_criteria(arguments.test)
    labels, gold = ([example.categories[0] for example in part] for part in (training, test))
    learnt, classes = np.unique(labels, return_inverse=True)
    categories = sorted({*labels, *gold})
    print("| Classifier | Features | Weighted F1 | Weka's | Same answer |")
    for representation in PAPER_REPRESENTATIONS:
        counts = count_features(training, representation)
        weighting = Weighting.fit(counts, representation)
        known, unseen = weighting.apply(counts), weighting.apply(count_features(test, representation))
        commonest = np.sort(np.argsort(-known.getnnz(axis=0), kind="stable")[: arguments.words])
        known, unseen = known[:, commonest], unseen[:, commonest]
        with TemporaryDirectory() as scratch:
            write_arff(Path(scratch, "train.arff"), known, labels, categories)
            write_arff(Path(scratch, "test.arff"), unseen, gold, categories)
            for learner, classifier in WEKA.items():
                model = LEARNERS[learner](known, classes, np.ones(len(classes)))
                ours = learnt[model.scores(unseen).argmax(axis=1)].tolist()
                theirs = weka_predictions(arguments.jar, classifier, Path(scratch), categories)
                f1 = " | ".join(f"{score_labels(gold, said).weighted.f1:.3f}" for said in (ours, theirs))
                same = score_labels(theirs, ours).accuracy
                print(f"| {LEARNER_NAMES[learner]} | {representation} | {f1} | {same:.0%} |", flush=True)


if __name__ == "__main__":
    main()
