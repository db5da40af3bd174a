PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LAYERS := engine extract ir rules transforms
PTXAS ?= ptxas

.PHONY: demo test test-lowest test-newest lint types benchmark

demo: $(VENV)/.installed
	$(BIN)/warplog analyze datasets
	@mkdir -p build
	$(BIN)/warplog lower datasets/reduction.O0.ll -o build/reduction.ll
	$(BIN)/warplog lint datasets/diffuse.ll --fail-on never

test: lint types
	$(BIN)/python -m pytest --numprocesses auto

# The tests in a new environment, with each dependency at its lower bound, or at its latest release.
test-lowest: PINS = $(shell sed -n '/^dev = /q; /^requires/d; s/.*"\([a-z0-9-]*\)>=\([0-9.]*\)[^"]*".*/\1==\2/p' pyproject.toml)
test-lowest test-newest:
	$(PYTHON) -m venv --clear build/$@
	build/$@/bin/python -m pip install --quiet --disable-pip-version-check --editable '.[test]' $(PINS)
	build/$@/bin/python -m pytest --numprocesses auto

lint: $(VENV)/.dev
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .

# mypy cannot follow the folder mapping in pyproject.toml, so it reads a copy laid out as it is installed.
types: $(VENV)/.dev
	rm -rf build/types && mkdir -p build/types
	cp -Rp app build/types/warplog && cp -Rp $(LAYERS) build/types/warplog/
	$(BIN)/python -m mypy build/types/warplog

benchmark: $(VENV)/.dev
	@test -d "$(CORPUS)" || { echo "usage: make benchmark CORPUS=FOLDER; see docs/performance.md"; exit 2; }
	$(BIN)/python -m benchmarks "$(CORPUS)" --modern "$(MODERN)" --suite "$(SUITE)" --model "$(MODEL)" \
		--ptxas "$(PTXAS)" --only $(BENCHMARKS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ $(VENV)/.installed
