PYTHON ?= python3
PORT ?= 8000
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest --dist loadfile --no-loadscope-reorder

# Libraries are installed without bytecode, since few of their modules are used. Those few are then compiled only once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run setup check test lint

run: $(VENV)/.product
	@$(BIN)/python examples/serve_and_annotate.py $(PORT)

setup: $(VENV)/.development

check: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(PYTEST) --numprocesses 2 --quick $(TESTS)

# Three processes for two cores: the tests of faults mostly wait.
test: $(VENV)/.development
	$(PYTEST) --numprocesses 3 --durations 15 $(TESTS)

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	@touch $@

# The release of torch that the tests and the bundled model were made with.
$(VENV)/.development: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --no-compile --editable ".[cohort,dev,parquet,postgres,train]" torch==2.13.0
	@touch $@ $(VENV)/.product
