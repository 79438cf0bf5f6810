PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL = $(BIN)/pip install --quiet --disable-pip-version-check $(CONSTRAINTS)

.PHONY: demo test test-lowest lint docs bench

demo: $(VENV)/.installed
	$(BIN)/vidcross convert samples/feed.xml

test: $(VENV)/.installed-test
	$(BIN)/pytest --numprocesses=auto

# The tests again, with each dependency at the lowest version that pyproject.toml allows.
test-lowest:
	mkdir -p build
	sed -n '/^dependencies/,/^]/s/^ *"\([^>]*\)>=\([^,"]*\).*/\1==\2/p' pyproject.toml > build/lowest.txt
	$(MAKE) test VENV=build/venv-lowest CONSTRAINTS='--constraint build/lowest.txt'

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict converter
	$(BIN)/lint-imports

# The generated pages of docs/, and the expected results beside each sample.
docs: $(VENV)/.installed
	$(BIN)/python tests/generated.py

bench: $(VENV)/.installed-bench
	$(BIN)/python benchmarks/run.py $(ONLY)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable '.[$*]'
	@touch $@ $(VENV)/.installed
