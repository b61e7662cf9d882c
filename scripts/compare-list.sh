#!/usr/bin/env bash
# Times `queencount list N` beside a C program that only counts, in CPU seconds, in turns.
#
#     scripts/compare-list.sh PATH/TO/backtrack_plain.c [N]
set -euo pipefail
source=${1:?usage: scripts/compare-list.sh PATH/TO/backtrack_plain.c [N]}
n=${2:-15}
program=$(dirname "$0")/../target/release/queencount
[[ -x $program ]] || { echo "run 'cargo build --release' first" >&2; exit 2; }

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cc -O3 -o "$scratch/yardstick" "$source"

cpu_seconds() {
    local TIMEFORMAT='%U %S'
    { time "$@" >/dev/null 2>&3; } 3>&2 2>&1 | awk '{ print $1 + $2 }'
}

export LC_ALL=C
for _ in 1 2 3 4 5; do
    list=$(cpu_seconds "$program" list "$n" --quiet)
    yardstick=$(cpu_seconds "$scratch/yardstick" "$n")
    awk -v a="$list" -v b="$yardstick" \
        'BEGIN { printf "list %.2f s, yardstick %.2f s, ratio %.2f\n", a, b, a / b }'
done
