PYTHON ?= python3
DATABASES ?= sqlite mariadb
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e
# mysqlclient compiles only where MariaDB's headers are; SQLite needs no system package.
MYSQL := $(shell pkg-config --exists libmariadb 2>/dev/null && echo ,mysql)

.PHONY: demo test lint translations constraints

demo: .venv/service
	@$(BIN)/python hatch_build.py
	$(BIN)/python manage.py demo

test: translations
	@set -e; for database in $(DATABASES); do \
		echo "== Tests on $$database"; \
		TEST_DATABASE=$$database $(BIN)/pytest --numprocesses=6 --dist=loadgroup $(ARGS); \
	done

lint: .venv/lint,test,mysql
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

translations: .venv/test$(MYSQL)
	@$(BIN)/python hatch_build.py

# Pins the newest versions that pyproject.toml allows.
constraints:
	uv pip compile --quiet --all-extras --no-header --no-annotate --upgrade pyproject.toml -o constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/service: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

# Each other stamp is named for the extras that it stands for.
.venv/%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	@touch $@
