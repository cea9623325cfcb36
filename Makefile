# Needs Python 3.11 or later, make and git. Everything else is installed inside this directory.

PYTHON ?= python3
UV_VERSION := 0.13.15
UV ?= .tools/uv-$(UV_VERSION)/bin/uv
TRINO_VERSION := 434
TRINO := .engines/trino-$(TRINO_VERSION)
LIBDUCKDB_VERSION := 1.5.1

BIN := .venv/bin
SYNC := $(UV) sync --quiet --locked --inexact --python $(PYTHON)

export DO_NOT_TRACK := 1
export DBT_SEND_ANONYMOUS_USAGE_STATS := false
# The tests start the command hundreds of times, and without bytecode each start compiles it.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint test-postgres test-spark test-trino test-standins test-dbt2 test-minimum test-install
.PHONY: test-replay test-adapters test-long test-sklearn environment benchmark quality
.DELETE_ON_ERROR:

demo: $(UV)
	$(SYNC) --no-dev
	$(BIN)/dbt build
	$(BIN)/dbt show --quiet --select penguin_predictions --limit 8
	$(BIN)/dbt show --quiet --inline "select row_count as held_out_penguins, accuracy from {{ ref('penguin_evaluation') }}"
	$(BIN)/dbt show --quiet --limit 8 --inline "select * from {{ ref('call_list') }}"

test: $(UV)
	$(SYNC)
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not long" $(ARGS)

test-long: $(UV)
	$(SYNC)
	$(BIN)/pytest -m long $(ARGS)

lint: $(UV)
	$(SYNC)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python scripts/lint_macros.py

test-postgres test-spark test-trino: test-%: $(UV)
	$(SYNC) --group $*
	$(BIN)/pytest --engine $* $(ARGS)

test-spark: override ARGS += $(SPARK_ARGS)

test-trino: export TRINO_HOME ?= $(abspath $(TRINO))/opt/trino-server
test-trino: $(if $(TRINO_HOME),,$(TRINO))

test-standins: export PATH := $(abspath .engines/standins/bin):$(PATH)
test-standins: .engines/standins/requirements.txt
	.engines/standins/bin/pytest --engine snowflake tests/conformance $(ARGS)
	.engines/standins/bin/pytest --engine bigquery tests/conformance $(ARGS)

test-replay: .engines/replay/requirements.txt
	.engines/replay/bin/pytest tests/replay $(ARGS)

test-adapters: .engines/adapters/requirements.txt
	$(SYNC)
	$(BIN)/pytest tests/adapters $(ARGS)

test-dbt2: .engines/dbt2/requirements.txt .engines/libduckdb
	$(SYNC)
	$(BIN)/pytest tests/versions/test_versions.py --other-dbt=tests/standins/dbt2 $(ARGS)

test-minimum: .engines/minimum/requirements.txt
	$(SYNC)
	$(BIN)/pytest tests/versions --other-dbt=.engines/minimum/bin/dbt $(ARGS)

test-sklearn: $(UV)
	$(SYNC)
	$(BIN)/pytest tests/sklearn_checks $(ARGS)

test-install: $(UV)
	$(SYNC)
	mkdir -p .engines
	$(BIN)/pytest tests/installation --basetemp=.engines/installation $(ARGS)

# Targets that run side by side share .venv, so it must be complete before they start.
environment: $(UV)
	$(SYNC) --group postgres --group spark

FEATURETOOLS := $(if $(filter --no-peers,$(ARGS)),,.engines/featuretools/requirements.txt)

benchmark: $(UV) $(FEATURETOOLS)
	$(SYNC) --group bench --group postgres --group spark
	$(BIN)/python -m benchmarks.speed $(ARGS)

quality: $(UV) $(FEATURETOOLS) $(subst featuretools,optbinning,$(FEATURETOOLS))
	$(SYNC) --group bench
	$(BIN)/python -m benchmarks.quality $(ARGS)

.tools/uv-$(UV_VERSION)/bin/uv:
	$(PYTHON) -m venv .tools/uv-$(UV_VERSION)
	.tools/uv-$(UV_VERSION)/bin/pip install --quiet uv==$(UV_VERSION)

# An environment apart from the locked one. The copy of its requirements records what is installed.
.engines/%/requirements.txt: tests/standins/requirements/%.txt $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) $(@D)
	$(UV) pip sync --quiet --no-config --compile-bytecode --python $(@D) $<
	cp $< $@

# The few of the stand-ins' packages that the replay needs.
.engines/replay/requirements.txt: tests/standins/requirements/standins.txt $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) $(@D)
	$(UV) pip install --quiet --no-config --compile-bytecode --python $(@D) --constraint $< \
	  dbt-duckdb pyarrow pytest zetasql
	cp $< $@

.engines/libduckdb:
	@command -v micromamba >/dev/null || { \
	  echo "dbt 2 needs DuckDB's library. Install micromamba, or put libduckdb $(LIBDUCKDB_VERSION) in $@/lib."; exit 1; }
	micromamba create --yes --quiet --prefix $(abspath $@) --override-channels --channel conda-forge \
	  libduckdb=$(LIBDUCKDB_VERSION)

$(TRINO):
	@command -v micromamba >/dev/null || { \
	  echo "Trino is missing. Install micromamba, or set TRINO_HOME to an unpacked trino-server-$(TRINO_VERSION)."; exit 1; }
	micromamba create --yes --quiet --prefix $(abspath $@) --no-deps --override-channels --channel conda-forge \
	  trino-server=$(TRINO_VERSION)
