# Each target does all of its own set-up: system packages, .venv, and the compiled modules.

PYTHON ?= python3
BIN := .venv/bin
COMPILED_SOURCES := setup.py $(shell find wlgol -name '*.pyx' -o -name '*.px[di]' -o -name '*.h')
CYTHON_SOURCES := $(shell find wlgol benchmarks tests -name '*.pyx' -o -name '*.px[di]')
COMPILED_MODULES := $(subst /,.,$(basename $(filter %.pyx,$(COMPILED_SOURCES))))
QUICK_TESTS := tests/life tests/release/test_python.py tests/release/test_1_1.py \
	tests/formats/test_readers.py tests/formats/test_writers.py tests/tiles/test_against_naive.py \
	tests/engines/test_agreement.py tests/analysis/test_objects.py tests/render/test_painter.py \
	tests/app/test_editing.py tests/recovery/test_reopening.py tests/cli/test_losses.py
INSTALL := $(BIN)/pip install --disable-pip-version-check

export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run quick test lint bench build clean

run: build
	@scripts/install-packages window
	$(BIN)/python -m scripts.demo

# A sample of the tests of each layer. It needs no compositor and no bgolly.
quick: build .venv/has-tools
	$(BIN)/pytest -q -n auto -k "not golly" $(QUICK_TESTS)

test: build .venv/has-tools
	@scripts/install-packages window headless test
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

lint: build .venv/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(BIN)/cython-lint $(CYTHON_SOURCES)
	$(BIN)/mypy
	@$(BIN)/stubtest --mypy-config-file pyproject.toml --allowlist scripts/stubtest-allowlist \
		$(COMPILED_MODULES)
	$(BIN)/lint-imports
	$(BIN)/python -m scripts.check_imports

bench: build .venv/has-tools .venv/has-lifelib
	@scripts/install-packages window headless bench
	$(BIN)/python -m compileall -q wlgol
	$(BIN)/pytest --benchmark-only
	$(BIN)/python -m benchmarks.peers $(if $(GIANTS),--giants $(GIANTS))
	$(BIN)/python -m benchmarks.engines $(if $(GIANTS),--giants $(GIANTS))
	$(BIN)/python -m benchmarks.small
	$(BIN)/python -m benchmarks.objects
	$(BIN)/python -m benchmarks.snapping
	$(BIN)/python -m benchmarks.search
	$(BIN)/python -m benchmarks.edit_waits
	$(BIN)/python -m benchmarks.files
	$(BIN)/python -m benchmarks.desktop

build: .venv/has-compiled

clean:
	rm -rf .venv build dist *.egg-info
	find wlgol benchmarks -name '*.so' -delete

# Installing compiles too.
.venv/has-packages: pyproject.toml
	@PYTHON='$(PYTHON)' scripts/install-packages build
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@PYTHON=$(BIN)/python scripts/install-packages pywayland
	$(INSTALL) --editable '.[compile]'
	@touch $@ .venv/has-compiled

.venv/has-tools: pyproject.toml | .venv/has-packages
	$(INSTALL) --no-build-isolation --editable '.[dev]'
	@touch $@

.venv/has-compiled: $(COMPILED_SOURCES) | .venv/has-packages
	@test -z "$$(find $^ -newer $@ 2>&1)" || $(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

.venv/has-lifelib: pyproject.toml | .venv/has-packages
	$(INSTALL) python-lifelib
	@touch $@
