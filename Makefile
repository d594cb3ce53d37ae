# The system's Python, if it will do. It is an optimised build, and runs dbt and Dagster in
# two thirds of the time of one that pyenv has compiled.
PYTHON ?= $(shell /usr/bin/python3 -c \
	'import ensurepip, sys; assert (3, 11) <= sys.version_info < (3, 14); print(sys.executable)' \
	2>/dev/null || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode -c constraints.txt

.PHONY: setup demo test test-slow lint docs bench pins

setup: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt uv
	$(INSTALL) --python .venv -e '.[cluster,dev]' -e plugins/pytest-laptime
	touch $@

demo: setup
	@$(BIN)/laptime demo

# The sweep worker is tested as users run it: under a Python that has torch and no laptime.
.venv-worker/.installed:
	$(PYTHON) -m venv .venv-worker
	.venv-worker/bin/pip install --quiet torch==2.13.0 pytest expecttest numpy
	touch $@

# ClickHouse reads the stored rows in one test, and the oldest DuckDB the warehouse in another.
# They skip without this.
.venv-engines/.installed:
	$(PYTHON) -m venv .venv-engines
	.venv-engines/bin/pip install --quiet chdb==4.5.1 duckdb==1.4.5
	touch $@

# The tests of buckets run a real S3 server. They skip without this.
.venv-seaweedfs/.installed:
	micromamba create --quiet --yes --prefix $(CURDIR)/.venv-seaweedfs -c conda-forge seaweedfs=4.18
	touch $@

# The recipes for hosted CI are tested with real runners, and with only the client. They skip
# without these two, or without Go and gotestsum.
.venv-client/.installed: plugins/laptime-client/pyproject.toml .venv/.installed
	$(BIN)/uv venv --quiet --clear --python .venv .venv-client
	$(INSTALL) --python .venv-client -e plugins/laptime-client
	touch $@

.venv-hosted/.installed:
	micromamba create --quiet --yes --prefix $(CURDIR)/.venv-hosted -c conda-forge \
		actionlint=1.7 awscli=2 gh=2 shellcheck
	npm install --silent --no-package-lock --prefix .venv-hosted jest@30.5.2 jest-junit@17.0.0
	touch $@

# These kill or time processes, start servers or a browser, follow the tutorials, or take half a
# minute for one test.
SLOW_TESTS := tests/assets tests/buckets tests/faults tests/partitions tests/tutorials \
	tests/sweep/test_slurm.py tests/warehouse/test_large_homes.py tests/marts/test_devices.py \
	tests/explorer/test_shares.py tests/explorer/test_glance.py tests/explorer/test_operators.py \
	tests/explorer/test_context.py tests/experiments/test_two_profiles.py \
	tests/cli/test_run_news.py tests/hosted tests/sweep/test_torch_runner.py \
	tests/cli/test_dbt.py tests/warehouse/test_team_models.py tests/formats/test_extending.py \
	tests/releases/test_migrations.py tests/cli/test_demo.py tests/marts/test_any_order.py \
	tests/explorer/test_awkward_data.py tests/explorer/test_pages.py tests/cli/test_history.py \
	tests/experiments/test_pipeline.py tests/experiments/test_ab.py \
	tests/experiments/test_explain.py tests/experiments/test_swept.py \
	tests/experiments/test_bisect.py tests/formats/test_isolation.py \
	tests/sweep/test_scheduling.py tests/sweep/test_terminating.py tests/test_packaging.py

# A third worker fills the time in which a test waits for a server or a timeout.
# Hundreds of processes import the same code, so they keep its bytecode.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder

test: setup .venv-worker/.installed
	$(PYTEST) $(addprefix --ignore=,$(SLOW_TESTS))

test-slow: setup .venv-worker/.installed .venv-client/.installed
	$(PYTEST) $(SLOW_TESTS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint --processes 2 dbt_project/models

# Rewrites the pages of the manual that are generated from the code.
docs: setup
	$(BIN)/python -m docs.generate

bench: setup .venv-worker/.installed
	$(BIN)/python -m benchmarks $(ONLY)

pins:
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras \
		--no-header --no-annotate pyproject.toml -o constraints.txt
