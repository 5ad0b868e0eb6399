"""`python -m eligo.cli` is `eligo`."""

from eligo.cli.main import run

if __name__ == "__main__":
    run()
