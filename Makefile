# The first Python that gensim has a release for.
IS_SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11; do \
	$$name -c '$(IS_SUPPORTED)' 2>/dev/null && echo $$name && break; done)
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint

demo: .venv/installed
	sh examples/demo.sh out/demo

test: lint
	"$(BIN)/pytest" -q --numprocesses auto --maxprocesses 4

lint: .venv/installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

.venv/installed: pyproject.toml | .venv/bin/pip
	"$(BIN)/pip" install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | .venv/bin/pip
	"$(BIN)/pip" install --quiet --editable ".[dev]"
	touch $@ .venv/installed

.venv/bin/pip:
	@"$(PYTHON)" -c '$(IS_SUPPORTED)' 2>/dev/null || { \
		echo "sensevec needs Python 3.11, 3.12 or 3.13: gensim has no release for later ones."; \
		echo "Install one, or name it: make PYTHON=/path/to/python3.13"; exit 1; } >&2
	"$(PYTHON)" -m venv .venv
