PYTHON ?= python3
# The release that LUSR is tested on. Installing it first keeps pip from choosing another.
TORCH ?= torch==2.13.0
BIN := .venv/bin
# Each test worker loads its own models.
WORKERS ?= 2
SPACE ?= dist/space
PIP_FAILED := { echo "LUSR's Python packages are not installed. The first run needs a network to fetch them; pip's message above names the one that is missing." >&2; exit 1; }

.PHONY: run test lint benchmark browser space

run: .venv/installed
	$(BIN)/lusr serve $(ARGS)

# Scoring the example first downloads the backbone, with progress.
test: .venv/installed-dev browser
	$(BIN)/lusr score assets/examples/essay.txt
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed-dev
	$(BIN)/python benchmarks/essay_latency.py
	$(BIN)/python benchmarks/change_scaling.py
	$(BIN)/python benchmarks/class_reports.py
	$(BIN)/python benchmarks/word_files.py
	$(BIN)/python benchmarks/oversized_input.py
	$(BIN)/python benchmarks/corpus_scale.py
	$(BIN)/python benchmarks/many_users.py

space:
	$(PYTHON) deploy/write_space.py $(SPACE)

browser: .venv/installed-dev
	@command -v chromium || command -v chromium-browser || command -v google-chrome || \
	if [ "$$(id -u)" = 0 ] && [ -f /etc/debian_version ] && apt-get update && apt-get install -y chromium; then :; \
	else $(BIN)/playwright install chromium; fi

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "LUSR needs Python 3.11 or newer. Name one with: make run PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/pip install "$(TORCH)" && $(BIN)/pip install -e . || $(PIP_FAILED)
	@touch $@

.venv/installed-dev: .venv/installed
	@$(BIN)/pip install -e ".[dev]" || $(PIP_FAILED)
	@touch $@
