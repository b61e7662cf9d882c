#!/usr/bin/env bash
# Lints the Python package, builds its wheel, and tests that in a fresh environment outside the
# checkout. The test tools need Python 3.11 or later.
#
# It reuses the command if `cargo build --release` came first.
set -euo pipefail
cd "$(dirname "$0")/.."

project=$PWD scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONPYCACHEPREFIX=$scratch/bytecode MYPY_CACHE_DIR=$scratch/mypy

python3 -m venv "$scratch/env"
PATH=$scratch/env/bin:$PATH
pip install --quiet --disable-pip-version-check --no-compile -r python/requirements-test.txt

ruff check --no-cache python
ruff format --no-cache --check python
mypy --strict --python-version 3.9 python/queencount

# The module is built with the dev profile, which is quick. That leaves the release folder unlocked,
# so the command can be the one that `cargo build --release` has made there.
QUEENCOUNT_COMMAND_TARGET_DIR=$(realpath "${CARGO_TARGET_DIR:-target}") \
    maturin build --profile dev --out "$scratch"

cd "$scratch"
wheel=$(echo queencount-*-cp39-abi3-*.whl)
pip install --quiet --disable-pip-version-check --no-index "${wheel}[dask]"
python -m mypy.stubtest queencount._native
pytest --quiet -p no:cacheprovider "$project/python/tests"
