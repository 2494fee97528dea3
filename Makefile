# Every target makes or updates .venv by itself. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin

# `make run SCENE=pour` picks another scene or a file. `make bench B="replay"` picks benchmarks.
SCENE ?= pool_break
B ?= $(basename $(notdir $(wildcard benchmarks/[!_]*.py)))

# Between them, these tests use every dependency.
LOWEST_TESTS := tests/files tests/results/test_export.py tests/results/test_sweeps.py \
	tests/scene/test_editor.py tests/engine/test_roots.py tests/test_golden.py::test_compiled \
	tests/view/test_pictures.py tests/view/test_jupyter.py \
	'tests/test_notebooks.py::test_a_notebook_runs_without_errors_or_warnings[tour]'
LOWEST := build/lowest

.PHONY: run test lowest lint bench arm64 goldens clean

run: .venv/has-core
	mkdir -p out
	$(BIN)/liberty run $(SCENE) --plot out/run.png --export out/run.html
	@echo "Open out/run.html in a browser to play and scrub the run. out/run.png shows its end."

# The engine is compiled first, or the first tests would interpret it.
test: .venv/has-test .venv/has-front-ends
	$(BIN)/liberty compile
	$(BIN)/python -m pytest -q -n auto --dist worksteal $(ARGS)

# The oldest allowed release of each dependency, some of which have no wheel after Python 3.11.
# Its own cache keeps its compiled code apart.
lowest: export NUMBA_CACHE_DIR := $(CURDIR)/$(LOWEST)/cache
lowest: $(LOWEST)/has-test
	$(LOWEST)/bin/liberty compile
	$(LOWEST)/bin/python -m pytest -q -n auto --dist worksteal $(LOWEST_TESTS) $(ARGS)

lint: .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-test .venv/has-bench
	$(BIN)/liberty compile
	@failed=; for name in $(basename $(notdir $(B))); do \
		echo; echo "== $$name"; $(BIN)/python benchmarks/$$name.py || failed="$$failed $$name"; \
	done; [ -z "$$failed" ] || { echo "failed:$$failed"; exit 1; }

# The golden fingerprints on an emulated ARM64. See docs/determinism.md for what it needs.
arm64: .venv/has-core
	tests/arm64.sh $(ARGS)

# After a deliberate change to the motion, which must also raise PHYSICS_REVISION.
goldens: .venv/has-core
	$(BIN)/python tests/golden.py --write

clean:
	rm -rf .venv build out

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Liberty needs Python 3.11 or later: try make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

$(LOWEST)/has-test: pyproject.toml tests/lowest.py
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python tests/lowest.py > $(LOWEST)/requirements.txt
	$(LOWEST)/bin/python -m pip install --quiet --disable-pip-version-check \
		--requirement $(LOWEST)/requirements.txt --editable .
	@touch $@

.venv/has-core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/has-core
