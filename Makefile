# Each target does all its own set-up: the virtual environment, the locked packages and a browser.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock
BASE_IMAGE ?= debian:bookworm-slim
COMPOSE ?= docker compose
BUILD = docker build --build-arg BASE_IMAGE=$(BASE_IMAGE) $(BUILD_FLAGS)
TAG = latest
SEEDS ?= 0-19
TORCH ?= torch==2.13.0
WEBENV_GITEA ?= .venv/gitea/bin/gitea

.PHONY: demo test test-models test-install test-docker test-widgets test-gitea test-gitea-docker images lint audit docs lock browser

demo: browser
	rm -rf runs/demo
	$(BIN)/webenv run --agent reference --suite smoke --out runs/demo --min-success 1

# Three workers keep two cores busy, since many tests wait for a page.
test: .venv/.dev browser
	$(BIN)/pytest --numprocesses 3 --dist worksteal

test-install: .venv/.dev browser
	$(BIN)/pytest --capture=no tests/install/from_scratch.py

test-models: .venv-models/.installed
	@.venv-models/bin/webenv install-browser
	.venv-models/bin/pytest --timeout 1500 tests/models

test-docker: .venv/.dev browser
	$(MAKE) images TAG=test
	COMPOSE='$(COMPOSE)' $(BIN)/pytest tests/api/containers/on_an_engine.py tests/compat/on_an_engine.py

test-widgets: .venv/.dev browser tests/widgets/node_modules/.package-lock.json
	cd tests/widgets && node build.mjs
	$(BIN)/pytest --numprocesses 2 tests/widgets/on_libraries.py

tests/widgets/node_modules/.package-lock.json: tests/widgets/package.json tests/widgets/package-lock.json
	@command -v npm >/dev/null || { echo "Install Node.js 20 or later, with npm." >&2; exit 1; }
	cd tests/widgets && npm ci --ignore-scripts --no-audit --no-fund --loglevel error

test-gitea: .venv/.dev browser $(WEBENV_GITEA)
	WEBENV_GITEA=$(WEBENV_GITEA) $(BIN)/pytest tests/applications/on_gitea.py

test-gitea-docker: .venv/.dev browser $(WEBENV_GITEA)
	WEBENV_GITEA=$(WEBENV_GITEA) $(BIN)/pytest tests/applications/on_an_engine.py

.venv/gitea/bin/gitea: | .venv/.installed
	@command -v micromamba >/dev/null || { echo "Install micromamba, or set WEBENV_GITEA to Gitea 1.25." >&2; exit 1; }
	micromamba create --quiet --yes --prefix "$(CURDIR)/.venv/gitea" --override-channels --channel conda-forge gitea=1.25

images:
	@docker info >/dev/null 2>&1 || { echo "No Docker engine answers. Start one, or set DOCKER_HOST." >&2; exit 1; }
	$(BUILD) --target agent --tag webenv-agent:$(TAG) .
	$(BUILD) --target environment --tag webenv-environment:$(TAG) .

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

audit: browser
	$(BIN)/webenv audit --seeds $(SEEDS) --workers 2

docs: .venv/.installed
	$(BIN)/python docs/generate.py

# Not `vision`: which build of torch fits depends on the machine.
lock:
	uv pip compile pyproject.toml --quiet --universal --python-version 3.11 $(addprefix --extra ,dev miniwob dense ray mcp) --no-header --no-annotate --output-file requirements.lock

browser: .venv/.installed
	@$(BIN)/webenv install-browser

.venv/.installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "webenv needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	@echo "Installing webenv into .venv"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(INSTALL) --editable .
	@touch $@

.venv/.dev: .venv/.installed
	@echo "Installing the test tools into .venv"
	@$(INSTALL) --editable '.[dev,miniwob,dense,ray,mcp]'
	@touch $@

# Apart from .venv, which stays free of torch. The locked tokenizers is newer than transformers allows.
# matplotlib brings a photograph of a face.
.venv-models/.installed: pyproject.toml requirements.lock
	@echo "Installing webenv and the vision models' libraries into .venv-models"
	@test -x .venv-models/bin/pip || $(PYTHON) -m venv .venv-models
	@grep -v '^tokenizers==' requirements.lock > .venv-models/constraints.txt
	@.venv-models/bin/python -m pip install --quiet --disable-pip-version-check --constraint .venv-models/constraints.txt \
		$(TORCH) pytest pytest-timeout hypothesis matplotlib --editable '.[vision,dense]'
	@touch $@
