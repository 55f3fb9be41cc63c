# uv is installed into .tools, so that Python is all that the machine needs.
PYTHON ?= python3
UV := .tools/bin/uv

.PHONY: setup demo test lint

setup: $(UV)
	$(UV) sync --locked --inexact --all-extras --compile-bytecode --python $(PYTHON)

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv

demo: setup
	.venv/bin/footy demo
	@echo "To get the footy command in this shell: source .venv/bin/activate"

test: setup
	.venv/bin/pytest -n 2 --dist loadfile

lint: setup
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
