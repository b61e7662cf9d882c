#!/usr/bin/env bash
# Counts Q(N) on a Slurm cluster: a job array of K shards, then a merge that writes FOLDER/total.txt.
#
#   scripts/slurm-count.sh N K FOLDER [SBATCH_OPTION...] [-- QUEENCOUNT_OPTION...]
#
# The same command again submits only the shards that are not finished. All nodes must see FOLDER
# and the program, which is $QUEENCOUNT, or queencount on the PATH.
set -euo pipefail
shopt -s nullglob

# Slurm runs copies of this file as the jobs.
case ${1-} in
--as-task)
    program=$2 n=$3 shards=$4 index=$(($5 + SLURM_ARRAY_TASK_ID))
    # K is an argument, since a rerun's array is shorter. With exec, the SIGTERM of a preemption
    # reaches the count, which saves.
    exec "$program" "$n" --shard "$index/$shards" --checkpoint "q$n-$index-of-$shards.ckpt" \
        --threads "$SLURM_CPUS_ON_NODE" "${@:6}"
    ;;
--as-merge)
    total=$("$2" merge "q$3"-*-of-"$4".ckpt)
    echo "$total" | tee total.txt
    exit
    ;;
esac

# Slurm's array indices stop here by default.
ARRAY_SIZE=1000

refuse() {
    echo "error: $1" >&2
    exit 2
}

[ $# -ge 3 ] || refuse "usage: $0 N K FOLDER [SBATCH_OPTION...] [-- QUEENCOUNT_OPTION...]"
n=$1 shards=$2 folder=$3
shift 3
[[ $n =~ ^([12]?[0-9]|3[0-2])$ ]] || refuse "N must be a size from 0 to 32"
[[ $shards =~ ^([1-9][0-9]{0,5}|1000000)$ ]] || refuse "K must be a number from 1 to 1000000"
for_sbatch=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do
    for_sbatch+=("$1")
    shift
done
for_count=("${@:2}")
command -v sbatch >/dev/null || refuse "sbatch is not on the PATH"
program=$(command -v "${QUEENCOUNT:-queencount}") || refuse "queencount not found: set QUEENCOUNT"
program=$(realpath -- "$program") script=$(realpath -- "$0")
# A bad option is better found now than in K logs. This node need not have the GPUs that the
# tasks will, so it is shown none, and only bad usage counts.
status=0
complaint=$(CUDA_VISIBLE_DEVICES='' "$program" 1 --threads 1 "${for_count[@]}" 2>&1 >/dev/null) || status=$?
[ "$status" -le 1 ] || refuse "${complaint#error: }"
mkdir -p -- "$folder"
folder=$(realpath -- "$folder")
cd "$folder"

begun=() missing=()
for file in "q$n"-*-of-"$shards".ckpt; do
    [ ! -s "$file" ] || begun+=("$file")
done
if [ ${#begun[@]} -gt 0 ]; then
    status=0
    report=$("$program" merge --json --quiet "${begun[@]}" 2>/dev/null) || status=$?
    # Unless it is incomplete, the merge has the last word: the total, or what is wrong.
    [ "$status" -eq 3 ] || exec "$BASH" "$script" --as-merge "$program" "$n" "$shards"
    mapfile -t missing < <(grep -oE '"[0-9]+/[0-9]+"' <<<"$report" | tr -d '"' | cut -d/ -f1)
fi
[ ${#missing[@]} -gt 0 ] || mapfile -t missing < <(seq 0 $((shards - 1)))

declare -A arrays
for index in "${missing[@]}"; do
    arrays[$((index - index % ARRAY_SIZE))]+=,$((index % ARRAY_SIZE))
done

# Prints the job's number.
submit() {
    sbatch "${for_sbatch[@]}" --parsable --requeue --open-mode=append --chdir="$folder" "$@" |
        cut -d';' -f1
}

jobs=
for first in "${!arrays[@]}"; do
    jobs+=:$(submit --job-name="q$n" --array="${arrays[$first]#,}" --output="q$n-%A-%a.log" \
        "$script" --as-task "$program" "$n" "$shards" "$first" "${for_count[@]}")
done
merge=$(submit --job-name="q$n-merge" --dependency="afterany$jobs" --output="q$n-merge.log" \
    "$script" --as-merge "$program" "$n" "$shards")
echo "submitted ${#missing[@]} of $shards shards (jobs ${jobs#:}); job $merge merges them into $folder/total.txt"
