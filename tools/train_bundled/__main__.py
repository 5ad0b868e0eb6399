"""Make the bundled tagger: `python -m tools.train_bundled DATA WORK`. docs/tagger.md explains the steps.

Each stage leaves its model in WORK and is not run again. A stage that was stopped goes on from its checkpoint.
"""

import argparse
from pathlib import Path

import torch

from tools.train_bundled.stages import STAGES, Recipe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--bfloat16", action="store_true", help="quicker if the processor has it, else far slower")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.set_flush_denormal(True)
    recipe = Recipe(arguments.data, arguments.work, arguments.bfloat16)
    for name, stage in STAGES.items():
        if not recipe.model(name).exists():
            recipe.fit(name, *stage(recipe))


if __name__ == "__main__":
    main()
