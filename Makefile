PYTHON ?= python3
BIN := .venv/bin

.PHONY: report test lint acceptance bench

report: .venv/.installed  ## audit both papers into reports/
	$(BIN)/boundcheck reproduce ding-linear goldfarb-linear --quick
	$(BIN)/boundcheck probe --out reports/probes
	$(BIN)/boundcheck audit

test: .venv/.installed  ## the tests that CI runs
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

acceptance: .venv/.installed  ## the tests that are too long for CI
	$(BIN)/pytest -n auto --dist worksteal -m acceptance

bench: .venv/.installed
	$(BIN)/python -m benchmarks

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
