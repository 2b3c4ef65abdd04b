# Short names for run.py's commands.
PYTHON ?= python3
BIN := .venv/bin
SPACE ?= dist/space

.PHONY: run test lint benchmark browser space

run:
	$(PYTHON) run.py $(ARGS)

test lint browser:
	$(PYTHON) run.py $@ $(ARGS)

benchmark:
	$(PYTHON) run.py install dev
	$(BIN)/python benchmarks/change_scaling.py
	$(BIN)/python benchmarks/class_reports.py
	$(BIN)/python benchmarks/word_files.py
	$(BIN)/python benchmarks/oversized_input.py
	$(BIN)/python benchmarks/corpus_scale.py
	$(BIN)/python benchmarks/many_users.py

space:
	$(PYTHON) deploy/write_space.py $(SPACE)
