#!/usr/bin/env bash
# Installs queencount from the checkout, from git and from its package, and checks that each
# program counts outside the checkout, as fast as the checkout's release build. It installs
# what is committed, into a scratch folder.
set -euo pipefail
cd "$(dirname "$0")/.."

N=19 PUBLISHED=4968057848
# A build without vector kernels or optimisation is slower by far more than this, in percent.
TOLERANCE=130

project=$PWD scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset RUSTFLAGS

cargo build --quiet --release --locked
cp "${CARGO_TARGET_DIR:-target}/release/queencount" "$scratch/baseline"
# The dependencies are built once for all three.
export CARGO_TARGET_DIR=$scratch/target
cargo package --quiet --locked --workspace
cd "$scratch"
for package in "$CARGO_TARGET_DIR"/package/*.crate; do tar -xzf "$package"; done
# The packages of the inner crates stand in for the registry, which may not have this version yet.
patches=()
for crate in simd board core cuda; do
    patches+=(--config "patch.crates-io.queencount-$crate.path='$(echo "$scratch/queencount-$crate"-*)'")
done
cargo install --quiet --root path --path "$project"
cargo install --quiet --root git --git "file://$project"
cargo install --quiet --root package --path queencount-[0-9]*/ "${patches[@]}"

# Prints the CPU time of a right count, in milliseconds.
milliseconds() {
    local TIMEFORMAT=%3U seconds
    seconds=$({ time "$1" $N --threads 1 --quiet >count.txt; } 2>&1)
    [ "$(cat count.txt)" = $PUBLISHED ] || { echo "error: $1 miscounted" >&2 && exit 1; }
    echo $((10#${seconds//[.,]/}))
}

for way in path git package; do
    program=$way/bin/queencount ratios=()
    [ "$($program info)" = "$(./baseline info)" ] || { echo "error: $way has other kernels" >&2 && exit 1; }
    for _ in 1 2 3 4 5; do
        installed=$(milliseconds "$program") baseline=$(milliseconds ./baseline)
        ratios+=($((100 * installed / baseline)))
    done
    median=$(printf '%s\n' "${ratios[@]}" | sort -n | sed -n 3p)
    echo "$way: Q($N) = $PUBLISHED, in $median% of the release build's time"
    [ "$median" -le $TOLERANCE ] || { echo "error: that is too slow" >&2 && exit 1; }
done
