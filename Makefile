PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock --editable

.PHONY: demo run test lint bench chaos mutants catalogues screenshots lock

demo: $(VENV)/.demo
	$(BIN)/shutbox demo

run: $(VENV)/.run
	$(BIN)/shutbox

# Many tests wait on another process, so there are two workers to a core.
test: $(VENV)/.dev
	$(BIN)/python -m pytest --numprocesses $$((2 * $$(getconf _NPROCESSORS_ONLN))) --maxprocesses 12 --dist worksteal

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

bench: $(VENV)/.bench
	$(BIN)/python -m tools.bench $(ARGS)

chaos: $(VENV)/.dev
	$(BIN)/python -m tools.chaos $(ARGS)

mutants: $(VENV)/.mutants
	$(BIN)/mutmut run $(ARGS)
	$(BIN)/mutmut results

catalogues: $(VENV)/.dev
	$(BIN)/python -m tools.catalogues $(ARGS)

screenshots: $(VENV)/.dev
	$(BIN)/python -m tools.screenshots screenshots $(ARGS)

# Needs uv. The lock holds names and versions only, so it works with any package index.
lock:
	uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.lock $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Shut the Box needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/.demo $(VENV)/.dev $(VENV)/.bench $(VENV)/.mutants: $(VENV)/.%: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) '.[$*]'
	@touch $@
