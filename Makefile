PYTHON ?= python3
BIN := .venv/bin
# One more than there are cores, since tests wait at times. Each further one costs over ten seconds of imports.
WORKERS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses $(WORKERS) --dist worksteal
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header

.PHONY: demo test test-workflows lint bench lock picture

demo: .venv/ready
	$(BIN)/onrecord demo

test: .venv/ready
	$(PYTEST) -m "not act"

test-workflows: .venv/ready
	$(PYTEST) -m act

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/ready
ifdef BASE
	PYTHONPATH=. $(BIN)/python benchmarks/compare.py $(BASE) $(ONLY)
else
	for benchmark in $(filter-out %_related.py,$(wildcard benchmarks/bench_*.py)); do PYTHONPATH=. $(BIN)/python $$benchmark || exit 1; done
	PYTHONPATH=. $(BIN)/python benchmarks/bench_related.py $(BUGS)
endif

picture: .venv/ready
	$(BIN)/python docs/make_picture.py docs/demo.svg

lock:
	$(LOCK) pyproject.toml --all-extras --group dev --output-file requirements/dev.txt
	for file in requirements/*.in; do $(LOCK) $$file --constraints requirements/dev.txt --output-file $${file%.in}.txt || exit 1; done

.venv/ready: pyproject.toml requirements/dev.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "onrecord needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --require-hashes --requirement requirements/dev.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
