PYTHON ?= python3
BIN := .venv/bin
MYSQL_HOME := .servers/mysql
TRINO_HOME := .servers/trino
DBT_HOME := .servers/dbt
SUDO := $(shell [ "$$(id -u)" = 0 ] || echo sudo)
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

.PHONY: demo test test-all test-trino lint bench paper servers

demo: .venv/installed
	$(BIN)/miner demo
	@echo; echo "To have miner on your PATH: . $(BIN)/activate"

# DuckDB and SQLite, which need no server.
test: .venv/installed-dev
	$(PYTEST) -m "not slow"

# Every engine, on real servers, and the slow tests too.
test-all: .venv/installed-dev servers
	$(PYTEST) --engines all $(ARGS)

# A coordinator and two workers. It is too slow for the other two.
test-trino: .venv/installed-dev $(TRINO_HOME)/bin/trino-server
	$(PYTEST) --engines trino $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# For a part of it: make bench ARGS="T10.I4.D1M -e duckdb"
bench: .venv/installed-bench $(if $(findstring -e duckdb,$(ARGS)),,servers)
	$(BIN)/python -m benchmarks $(ARGS)

# The paper's experiments. For a short form: make paper ARGS=--quick
paper: .venv/installed
	$(BIN)/python -m benchmarks.paper $(ARGS)

# Debian's PostgreSQL, MariaDB, SQLite client and Chromium; conda-forge's MySQL and Compose; dbt.
servers: $(DBT_HOME)/bin/dbt
	@missing=$$(for package in postgresql mariadb-server sqlite3 chromium; do \
	    dpkg -s $$package 2>/dev/null | grep -q '^Status: .* installed' || echo $$package; done); \
	if [ -n "$$missing" ]; then \
	    $(SUDO) apt-get update -qq && \
	    $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y $$missing >/dev/null; \
	fi
	@[ -x $(MYSQL_HOME)/bin/mysqld ] && [ -x $(MYSQL_HOME)/bin/docker-compose ] || \
	    micromamba create -q -y -p $(CURDIR)/$(MYSQL_HOME) -c conda-forge mysql-server docker-compose

$(TRINO_HOME)/bin/trino-server:
	micromamba create -q -y -p $(CURDIR)/$(TRINO_HOME) -c conda-forge trino-server

# On its own, since it pins many libraries that the miner uses too. Wheels only: the source
# package of its parser downloads a program from outside the registry.
$(DBT_HOME)/bin/dbt:
	$(PYTHON) -m venv $(DBT_HOME)
	$(DBT_HOME)/bin/pip install -q --disable-pip-version-check --only-binary :all: \
	    'dbt-core>=1.12' dbt-duckdb dbt-postgres

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[$*]'
	@touch $@ .venv/installed
