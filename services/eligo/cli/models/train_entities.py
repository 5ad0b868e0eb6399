"""`eligo train entities`."""

import json
import re
import tempfile
from pathlib import Path
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table

from eligo.cli.running.runner import Json, Runner, job_options, reading_options
from eligo.cli.showing.output import format_named_by, output_option, result_console, write_result
from eligo.cli.showing.terminal import printable
from eligo.jobs.train_entities.options import TrainEntitiesOptions
from eligo.tagger.base_files import pack_base

_DEFAULT = TrainEntitiesOptions()
_MODEL_ID = re.compile(r"model-[0-9a-f]{16}")


def _names(context: click.Context, option: click.Parameter, value: str | None) -> list[str] | None:
    return None if value is None else [name for part in value.split(",") if (name := part.strip())]


@click.command("entities", context_settings={"show_default": True})
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "--base", metavar="NAME|FOLDER", help="`bundled` (the default), a Hugging Face name, or a model's folder."
)
@click.option("--base-model", metavar="ID", help="Start from an entity model that was trained before.")
@click.option("--name", help="A name for the model, to use in place of its id.")
@click.option("--entity-types", metavar="A,B", callback=_names, help="The types to learn.  [default: all]")
@click.option("--relation-types", metavar="A,B", callback=_names, help="The relations to learn.  [default: all]")
@click.option(
    "--set-aside", metavar="A,B", callback=_names, help="Types that mark unannotated stretches.  [default: Chia's]"
)
@click.option("--unlabelled", multiple=True, metavar="INPUT", help="Unannotated trials to learn word vectors from.")
@click.option(
    "--split", type=click.Choice(["auto", "lines"]), default=_DEFAULT.split, help="For documents without criteria."
)
@click.option("--epochs", type=click.IntRange(1, 1000), default=_DEFAULT.epochs, help="Passes over the trials.")
@click.option(
    "--learning-rate",
    type=click.FloatRange(0, 0.1, min_open=True),
    help="The encoder's.  [default: 5e-5 from a tagger, else 2e-4]",
)
@click.option(
    "--batch-pieces", type=click.IntRange(16, 16_384), default=_DEFAULT.batch_pieces, help="Word pieces in a batch."
)
@click.option(
    "--dev-share", type=click.FloatRange(0, 0.5), default=_DEFAULT.dev_share, help="Trials kept to tune and measure."
)
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=_DEFAULT.seed, help="Decides all that is random.")
@click.option(
    "--checkpoint-seconds",
    type=click.FloatRange(min=1),
    default=_DEFAULT.checkpoint_seconds,
    help="The most work that a kill can lose.",
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["table", "json"]),
    help="[default: table, or what the name of --output says]",
)
@output_option
@reading_options
@job_options
def command(
    runner: Runner,
    reading: Json,
    inputs: tuple[str, ...],
    base: str | None,
    base_model: str | None,
    unlabelled: tuple[str, ...],
    format_name: str | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Train a tagger on annotated documents (brat, or JSONL with entities or forms), and print its id and its card.

    Use the model with `eligo annotate --model ID`.
    """
    if base and base_model:
        raise click.UsageError("Give --base or --base-model, not both.")
    options |= _base_fields(runner, base) if base else {"base_model": base_model}
    options["unlabelled"] = runner.source(unlabelled) if unlabelled else None
    job = runner.run("train", keep=True, task="entities", **runner.source(inputs, reading), **options)
    result = runner.service.download(job["id"], format="json")
    if (format_name or format_named_by(output, {".json": "json"})) == "json":
        write_result(result, output)
    else:
        with result_console(output) as console:
            _print_card(json.loads(b"".join(result)), console)


def _base_fields(runner: Runner, base: str) -> Json:
    if Path(base).is_dir():
        with tempfile.TemporaryDirectory(prefix="eligo-") as scratch:
            packed = Path(scratch, f"{Path(base).resolve().name}.zip")
            pack_base(Path(base), packed)
            return {"base_files": runner.source([packed])}
    if Path(base).is_file():
        return {"base_files": runner.source([base])}
    return {"base_model" if _MODEL_ID.fullmatch(base) else "base": base}


def _print_card(card: Json, console: Console) -> None:
    train, dev = card["data"]["train"], card["data"]["dev"]
    console.print(f"Model {card['model']}")
    size = " and ".join(f"{train[part]:,} {part}" for part in ("criteria", "forms") if train[part])
    console.print(printable(f"Trained from {card['base']} on {size} of {train['trials']:,} trials."))
    if not card["dev"]:
        console.print("No annotated trial was kept for dev, so the model has not been measured.")
        return
    console.print(f"Exact matches on {dev['trials']:,} dev trials, which also set the thresholds:")
    for part in ("entities", "relations"):
        if measured := card["dev"].get(part):
            table = Table(part.capitalize(), "Precision", "Recall", "F1", "Support", box=box.SIMPLE_HEAD)
            for name, row in [*measured["by_type"].items(), ("All", measured)]:
                shares = (f"{row[key]:.3f}" for key in ("precision", "recall", "f1"))
                table.add_row(printable(name), *shares, f"{row['support']:,}")
            console.print(table)
    if forms := card["dev"].get("forms"):
        outcomes = f"{forms['exact']:.3f} exact, {forms['turns_away']:.3f} turn an eligible patient away"
        console.print(f"Forms: of {forms['support']:,}, {outcomes}")
    if categories := card["dev"].get("categories"):
        console.print(f"Main category: weighted F1 {categories['weighted_f1']:.3f}, macro {categories['macro_f1']:.3f}")
