PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test quick lint

demo: $(BIN)/judge
	$(BIN)/judge run csp202406c problems/csp202406c/submissions/accepted/tuned.cpp

# Three workers for two cores, since many tests wait.
test: $(VENV)/.installed-test
	$(BIN)/pytest --numprocesses 3 --dist worksteal

quick: $(VENV)/.installed-test
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m 'not slow'

lint: $(VENV)/.installed-test $(VENV)/.installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "judgebox needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(BIN)/judge: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .

$(VENV)/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
