#!/usr/bin/env bash
# Lints the Python package, builds its wheel, and tests that in a fresh environment outside the
# checkout. The test tools need Python 3.11 or later.
set -euo pipefail
cd "$(dirname "$0")/.."

project=$PWD scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PYTHONDONTWRITEBYTECODE=1 MYPY_CACHE_DIR=$scratch/mypy

python3 -m venv "$scratch/env"
PATH=$scratch/env/bin:$PATH
pip install --quiet --disable-pip-version-check --no-compile -r python/requirements-test.txt

ruff check --no-cache python
ruff format --no-cache --check python
mypy --strict --python-version 3.9 python/queencount
cargo fmt --check --package queencount-python
cargo clippy --locked --package queencount-python -- -D warnings

# The module is built without optimisation, which is quick. That leaves the release folder unlocked,
# so the command can be the one that `cargo build --release` has made there.
QUEENCOUNT_COMMAND_TARGET_DIR=$(realpath "${CARGO_TARGET_DIR:-target}") \
    maturin build --profile dev --strip --out "$scratch"

cd "$scratch"
pip install --quiet --disable-pip-version-check --no-index queencount-*-cp39-abi3-*.whl
python -m mypy.stubtest queencount._native
pytest --quiet -p no:cacheprovider "$project/python/tests"
