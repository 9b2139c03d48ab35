PYTHON ?= python3
BIN := .venv/bin
# Where PyTorch's CPU build comes from. `make run CPU_INDEX=` takes PyPI's build instead.
CPU_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: run setup test lint browser chromium

run: setup
	$(BIN)/streamlit run app.py

setup: .venv/ready

test: .venv/ready .venv/ready-dev browser
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# On Linux, PyPI's PyTorch brings about 3 GB of CUDA libraries, which are no use without a GPU.
.venv/ready-torch: requirements.txt
	$(PYTHON) -m venv .venv
	if [ -n "$(CPU_INDEX)" ] && [ "$$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then \
		$(BIN)/pip install --no-deps --retries 0 --timeout 10 --index-url $(CPU_INDEX) \
			$$(grep '^torch==' requirements.txt) \
			|| echo "PyTorch's CPU build is out of reach, so pip will take its usual one."; \
	fi
	touch $@

.venv/ready-packages: .venv/ready-torch
	$(BIN)/pip install -r requirements.txt
	$(BIN)/pip install --no-deps --editable .
	touch $@

# UMAP compiles for about a minute on first use. Better here than under a visitor's first map.
.venv/ready: .venv/ready-packages
	$(BIN)/python -c "from c2v.explore import projection; projection.warm_up()"
	touch $@

.venv/ready-dev: .venv/ready-packages requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@

HAS_CHROMIUM := command -v chromium || command -v chromium-browser

# The system's browser if it can be had, else Playwright's own.
browser: chromium .venv/ready-dev
	$(HAS_CHROMIUM) || $(BIN)/playwright install --with-deps chromium

chromium:
	-$(HAS_CHROMIUM) \
		|| (apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
			apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core)
