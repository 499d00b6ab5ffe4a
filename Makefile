# Every target first creates .venv, if need be. `make lab PYTHON=python3.13` picks the Python.
PYTHON ?= python3
BIN := .venv/bin
# A file stays in one worker, so that a notebook's cells share a kernel.
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# make conformance: fresh cases, new ones on every run unless SEED is given.
SEED := $(shell date +%s)
COUNT = 1000

.PHONY: help lab test lint notebooks bench conformance fresh-plain fresh-extended

help:
	@echo "make lab          open the course in JupyterLab   [DIR=folder] [ARGS='--port 8890']"
	@echo "make test         run the tests and the lessons   [ARGS='-k rollback']"
	@echo "make lint         run ruff and pyright"
	@echo "make notebooks    rerun the lessons and save their outputs   [ONLY=notebooks/NAME.ipynb]"
	@echo "make bench        run the benchmarks   [ONLY=topic]"
	@echo "make conformance  compare with real MLIR 22 on fresh cases   [SEED=n] [COUNT=n]"

lab: .venv/installed
	$(BIN)/toycomp lab $(if $(DIR),"$(DIR)") $(ARGS)

test: .venv/installed-dev
	$(PYTEST) $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright

notebooks: .venv/installed
	$(BIN)/python -m tests.notebooks $(ONLY)

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

conformance: fresh-plain fresh-extended
	$(PYTEST) -m conformance $(ARGS)

fresh-plain fresh-extended: fresh-%: build/oracle .venv/installed-dev
	$(BIN)/python -m tests.conformance.record --seed $(SEED) --count $(COUNT) \
	  $(if $(filter extended,$*),--extended) build/$@.jsonl.gz
	gzip -dc build/$@.jsonl.gz | $(BIN)/python -m tests.conformance.replay > build/$@-ours.jsonl
	$(BIN)/python -m tests.conformance.compare build/$@.jsonl.gz build/$@-ours.jsonl

build/oracle: tests/conformance/oracle.cpp | .venv/installed-dev
	$(BIN)/python -m tests.conformance.cpp oracle

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("toycomp needs Python 3.11 or later. Name one, as in: make lab PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch .venv/installed $@
