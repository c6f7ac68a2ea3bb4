PYTHON ?= python3
BIN := .venv/bin
UV := $(shell command -v uv)
INSTALL := $(if $(UV),"$(UV)" pip install --compile-bytecode --python $(BIN)/python,$(BIN)/python -m pip install --disable-pip-version-check)
COMPILE := $(or $(UV),$(BIN)/uv) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
# Without bytecode, each process would compile the source again. Processes side by side need no more threads.
PYTEST := PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 $(BIN)/pytest
# Tests often wait for a server, so even two cores keep four busy.
WORKERS ?= 4

.PHONY: install demo test quick lint pins
.NOTPARALLEL:

install: .venv/installed
	@echo "Greenroom is at $(BIN)/greenroom"

demo: .venv/installed
	$(BIN)/greenroom demo

test: .venv/installed-dev
	$(PYTEST) -n $(WORKERS)

quick: .venv/installed-dev
	$(PYTEST) -n 2 --quick -m "not hypothesis" -q -rfE

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Keeps each pin that still fits pyproject.toml. To move them all on: make pins UPGRADE=--upgrade
# Only uv can resolve for every platform at once, so it is installed if it is missing.
pins: | $(BIN)/python
	$(if $(UV),,$(ENSURE_PIP) && $(INSTALL) --quiet uv)
	$(COMPILE) $(UPGRADE) pyproject.toml --extra dev --output-file constraints.txt

# An environment that uv made has no pip.
ENSURE_PIP := { $(BIN)/python -m pip --version || $(BIN)/python -m ensurepip; } >/dev/null 2>&1

# Where Python may not write its bytecode, every command would compile the source again.
PRECOMPILE := $(BIN)/python -m compileall -q bot agents

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@$(if $(UV),,$(ENSURE_PIP))
	$(INSTALL) --constraint constraints.txt --editable .
	@$(PRECOMPILE)
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@$(if $(UV),,$(ENSURE_PIP))
	$(INSTALL) --constraint constraints.txt --editable ".[dev]"
	@$(PRECOMPILE)
	@touch $@ .venv/installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Greenroom needs Python 3.11 or newer, and $(PYTHON) is missing or older." \
			"Install one and name it: make PYTHON=python3.12" >&2; exit 1; }
	@$(if $(UV),"$(UV)" venv --quiet --clear --python "$$(command -v $(PYTHON))",$(PYTHON) -m venv --clear) .venv || { \
		rm -rf .venv; \
		echo "Could not make .venv. On Debian or Ubuntu: apt-get install python3-venv" >&2; exit 1; }
