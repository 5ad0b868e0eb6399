"""`eligo models`."""

import json

import click

from eligo.cli.running.runner import Service, service_options
from eligo.cli.showing.listing import listing
from eligo.cli.showing.terminal import console

model_argument = click.argument("model", metavar="ID")


@click.group("models")
def command() -> None:
    """Look after the models that `eligo train` has made."""


@command.command("list")
@service_options
def list_models(service: Service) -> None:
    """List models, newest first."""
    headings = ("Model", "Name", "Task")
    table = listing(service.list("models"), headings, lambda model: (model["id"], model["name"], model["card"]["task"]))
    console().print(table)


@command.command()
@model_argument
@service_options
def show(service: Service, model: str) -> None:
    """Print a model's card as JSON."""
    click.echo(json.dumps(service.get("models", model), indent=2))


@command.command()
@model_argument
@service_options
def delete(service: Service, model: str) -> None:
    """Remove a model."""
    service.delete("models", model)
