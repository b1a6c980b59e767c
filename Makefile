PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint

demo: .venv/installed
	sh examples/demo.sh out/demo

test: lint
	"$(BIN)/pytest" -q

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
	$(PYTHON) -m venv .venv
