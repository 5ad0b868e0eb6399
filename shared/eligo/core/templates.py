"""Templates of the HTML files that Eligo writes, such as a report or a checklist."""

from jinja2 import Environment, PackageLoader, StrictUndefined, Template


def html_template(package: str, name: str) -> Template:
    """The file `name` in the package's folder. Whatever is put into it is escaped."""
    loader = PackageLoader(package, ".")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template(name)
