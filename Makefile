# uv finds or downloads the interpreter that .python-version names. PYTHON=... overrides it.
PYTHON ?= $(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/.installed
UV := $(or $(shell command -v uv),.uv/bin/uv)
# Tests often wait for a kernel or a browser, so three processes are needed to fill two cores.
PYTEST := $(BIN)/pytest --numprocesses 3

.PHONY: book test test-fast test-exhaustive lint handouts install pins clean

book: $(INSTALLED)
	$(BIN)/course build

test: $(INSTALLED)
	$(PYTEST) -m "not exhaustive"

test-fast: $(INSTALLED)
	$(PYTEST) -m "not notebooks and not book"

test-exhaustive: $(INSTALLED)
	$(PYTEST) -m exhaustive

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

handouts: $(INSTALLED)
	$(BIN)/course export

install: $(INSTALLED)

# h5py is left to TensorFlow, whose wheels require a different version on each Python.
pins: | $(UV)
	{ echo "# The tested versions, written by \`make pins\`. pyproject.toml holds the loose bounds."; \
	  echo "--only-binary :all:"; echo "-e .[instructor,test]"; \
	  $(UV) pip compile pyproject.toml --all-extras --universal --python-version 3.13 --quiet \
	    --only-binary :all: --no-header --no-annotate --no-emit-package h5py; } > requirements.new
	mv requirements.new requirements.txt

clean:
	rm -rf _build

.uv/bin/uv:
	@python3 -m venv .uv && .uv/bin/pip install --quiet --only-binary :all: uv || \
	  { echo "Could not install uv. Install it (https://docs.astral.sh/uv/) and run make again."; \
	    exit 1; }

.venv/pyvenv.cfg: .python-version | $(UV)
	@UV_HTTP_RETRIES=0 UV_HTTP_CONNECT_TIMEOUT=5 $(UV) venv --quiet --clear --seed --python $(PYTHON) .venv || \
	  { echo "No usable Python $(PYTHON). Install Python 3.14 or 3.13 (TensorFlow has no build for"; \
	    echo "3.15) and run make again, with PYTHON=/path/to/python if it is not on PATH."; exit 1; }

# Without bytecode, and where Python may not write it, every process compiles TensorFlow's source.
$(INSTALLED): requirements.txt pyproject.toml .venv/pyvenv.cfg | $(UV)
	$(UV) pip install --quiet --compile-bytecode --python .venv --requirements requirements.txt
	touch $@
