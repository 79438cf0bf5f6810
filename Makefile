PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs bench

demo: .venv/.installed
	$(BIN)/vidcross convert samples/feed.xml

test: .venv/.installed-test
	$(BIN)/pytest --numprocesses=auto

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict converter
	$(BIN)/lint-imports

# The generated pages of docs/, and the expected results beside each sample.
docs: .venv/.installed
	$(BIN)/python tests/generated.py

bench: .venv/.installed-bench
	$(BIN)/python benchmarks/run.py $(ONLY)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/.installed
