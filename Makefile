# make run            crawl the configured sites, or run the demo if there are none
# make run URL=...    add that site, then crawl
# make test           run the tests; ARGS goes to pytest
# make lint           check format, types and the direction of imports

PYTHON ?= python3
BIN := .venv/bin

# The address reaches the shell as a variable, so that its & and $ stay as typed.
ifeq ($(origin URL),command line)
export WEBWATCH_NEW_URL := $(value URL)
endif
unexport URL

.PHONY: run test lint

run: .venv/.installed
	@if [ -n "$$WEBWATCH_NEW_URL" ]; then $(BIN)/webwatch add -- "$$WEBWATCH_NEW_URL"; fi
	@sites=$$($(BIN)/webwatch status --json) && \
	if [ -n "$$sites" ]; then $(BIN)/webwatch crawl; else $(BIN)/webwatch demo; fi

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("webwatch needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch .venv/.installed $@
