PYTHON ?= python3
BIN := .venv/bin

.PHONY: run setup test lint

run: setup
	$(BIN)/streamlit run app.py

setup: .venv/ready

test: .venv/ready-dev .venv/ready-browser
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# UMAP compiles for about a minute on first use. Better here than under a visitor's first map.
.venv/ready: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	$(BIN)/pip install --no-deps --editable .
	$(BIN)/python -c "import c2v.projection; c2v.projection.warm_up()"
	touch $@

.venv/ready-dev: .venv/ready requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@

.venv/ready-browser: .venv/ready-dev
	command -v chromium || command -v chromium-browser \
		|| (apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium) \
		|| $(BIN)/playwright install --with-deps chromium
	touch $@
