PYTHON ?= python3
# Tests also wait, for browsers and servers, so four suit even two cores.
WORKERS ?= 4
BIN := .venv/bin

.PHONY: run install test test-all lint

run: install
	$(BIN)/voyager serve $(if $(PORT),--port $(PORT))

# Compiled here, or else every process compiles the project anew where PYTHONDONTWRITEBYTECODE is set.
install: .venv/.installed
	@$(BIN)/python -m compileall -q voyager agent trips providers

test: install
	env -u PYTHONDONTWRITEBYTECODE $(BIN)/pytest -n $(WORKERS) --dist loadfile --no-loadscope-reorder $(ARGS)

test-all:
	VOYAGER_TEST_THOROUGH=1 $(MAKE) test

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

# uv gets an environment of its own, because syncing removes whatever the lock file doesn't name.
.uv/bin/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Voyager needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet --disable-pip-version-check 'uv>=0.8,<1'

.venv/.installed: pyproject.toml uv.lock | .uv/bin/uv
	.uv/bin/uv sync --frozen --compile-bytecode --python "$$($(PYTHON) -c 'import sys; print(sys.executable)')"
	@touch $@
