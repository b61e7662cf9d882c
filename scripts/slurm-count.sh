#!/usr/bin/env bash
# Counts Q(N) on a Slurm cluster: a job array of K shards, then a merge that writes FOLDER/total.txt.
#
#   scripts/slurm-count.sh N K FOLDER [SBATCH_OPTION...] [-- QUEENCOUNT_OPTION...]
#
# Giving the same command again submits only the shards that are neither finished nor in the queue.
# All nodes must see FOLDER and the program, which is $QUEENCOUNT, or queencount on the PATH.
# $MERGE_OPTIONS holds any further sbatch options for the merge. docs/cluster.md is the manual.
set -euo pipefail
shopt -s nullglob

# Slurm runs copies of this file as the jobs.
case ${1-} in
--as-task)
    program=$2 n=$3 shards=$4 index=$(($5 + SLURM_ARRAY_TASK_ID))
    # K is an argument, because a rerun's array has fewer than K tasks. With exec, the SIGTERM of a
    # preemption reaches the count itself, which then saves its work.
    exec "$program" "$n" --shard "$index/$shards" --checkpoint "q$n-$index-of-$shards.ckpt" \
        --threads "$SLURM_CPUS_ON_NODE" "${@:6}"
    ;;
--as-merge)
    total=$("$2" merge "q$3"-*-of-"$4".ckpt)
    echo "$total" | tee total.txt
    exit
    ;;
esac

refuse() {
    echo "error: $1" >&2
    exit 2
}

read_arguments() {
    [ $# -ge 3 ] || refuse "usage: $0 N K FOLDER [SBATCH_OPTION...] [-- QUEENCOUNT_OPTION...]"
    n=$1 shards=$2 folder=$3
    shift 3
    [[ $n =~ ^(0|[1-9][0-9]*)$ ]] || refuse "N must be the size of a board"
    [[ $shards =~ ^([1-9][0-9]{0,5}|1000000)$ ]] || refuse "K must be a number from 1 to 1000000"
    for_sbatch=() cluster=${SLURM_CLUSTERS:-${SBATCH_CLUSTERS-}}
    while [ $# -gt 0 ] && [ "$1" != -- ]; do
        case $1 in
        -a* | --array*) echo "warning: the shards make up the array, so --array has no effect" >&2 ;;
        -M | --cluster | --clusters) cluster=${2-} ;;
        -M*) cluster=${1#-M} ;;
        --cluster=* | --clusters=*) cluster=${1#*=} ;;
        esac
        for_sbatch+=("$1")
        shift
    done
    for_count=("${@:2}")
    read -ra for_merge <<<"${MERGE_OPTIONS-}"
}

# Each cluster numbers its own jobs, so squeue, scontrol and scancel must turn to the same cluster
# as sbatch. All four heed this variable.
choose_cluster() {
    [[ $cluster != *,* && $cluster != all ]] ||
        refuse "name one cluster, not $cluster: a merge cannot wait for the jobs of another"
    unset SBATCH_CLUSTERS
    [ -z "$cluster" ] || export SLURM_CLUSTERS=$cluster
}

find_programs() {
    local tool
    for tool in sbatch squeue scontrol scancel; do
        command -v $tool >/dev/null || refuse "$tool is not on the PATH"
    done
    program=$(command -v "${QUEENCOUNT:-queencount}") || refuse "queencount not found: set QUEENCOUNT"
    program=$(realpath -- "$program") script=$(realpath -- "$0")
}

# A bad option is better found now than in K logs, so a task is tried for a moment. This node need
# not have the GPUs that the tasks will have, so the trial sees no GPU, and only the status for bad
# usage matters.
try_a_task() {
    local scratch complaint status=0
    scratch=$(mktemp -d)
    complaint=$(CUDA_VISIBLE_DEVICES='' timeout 2 "$program" "$n" --shard "0/$shards" \
        --checkpoint "$scratch/trial.ckpt" --threads 1 "${for_count[@]}" 2>&1 >/dev/null) || status=$?
    rm -r "$scratch"
    [ "$status" -ne 2 ] || refuse "${complaint#error: }"
}

# Finds the jobs of this count that wait or run. An array's name ends in the number of its first
# shard.
read_queue() {
    local queue name job task
    queue=$(squeue --all --array --noheader --format='%F %K %j')
    while read -r job task name; do
        if [ "$name" = "$count_name-merge" ]; then
            queued_merges+=("$job")
        elif [[ $name =~ ^$count_name-([0-9]+)$ ]]; then
            queued_arrays[job]=1 queued_shards[BASH_REMATCH[1] + task]=1
        fi
    done <<<"$queue"
}

# Finds the shards that are not finished. If there are none, it merges at once and does not return.
read_checkpoints() {
    local file option value report begun=() status=0
    for file in "q$n"-*-of-"$shards".ckpt; do
        [ ! -s "$file" ] || begun+=("$file")
    done
    if [ ${#begun[@]} -gt 0 ]; then
        report=$("$program" merge --json --quiet "${begun[@]}" 2>/dev/null) || status=$?
        # Status 3 means incomplete. Otherwise the merge prints the total, or what is wrong.
        [ "$status" -eq 3 ] || exec "$BASH" "$script" --as-merge "$program" "$n" "$shards"
        mapfile -t unfinished < <(grep -oE '"missing_shards":\[[^]]*' <<<"$report" |
            grep -oE '"[0-9]+/' | tr -d '"/')
        # A newer release may prefer another plan, whose blocks would not add up with these.
        for option in method plan; do
            value=$(sed -E "s/.*\"$option\":\"?([a-z0-9]+).*/\1/" <<<"$report")
            [[ " ${for_count[*]} " =~ \ --${option}[\ =] ]] || for_count+=("--$option=$value")
        done
    fi
    [ ${#unfinished[@]} -gt 0 ] || mapfile -t unfinished < <(seq 0 $((shards - 1)))
}

setting() {
    scontrol show config | sed -n "s/^$1 *= *//p"
}

# Slurm counts each task of an array as a job. Past its limit, sbatch stalls for two minutes and
# then fails.
check_room_for() {
    local needed=$1 limit known
    limit=$(setting MaxJobCount)
    known=$(squeue --all --array --noheader --states=all --format=%i | wc -l)
    [ $((known + needed)) -lt "$limit" ] ||
        refuse "this needs $needed jobs, but Slurm's MaxJobCount is $limit and it holds $known already: choose a smaller K"
}

# Runs this sbatch command, and sets `job` to the number of the new job.
submit() {
    local reply home
    reply=$("$@") && [[ $reply =~ ^([0-9]+)(;(.+))?$ ]] || return
    job=${BASH_REMATCH[1]} home=${BASH_REMATCH[3]}
    # A site's own settings can send a job elsewhere. Here its number would mean another job.
    if [ -n "$home" ] && [ "$home" != "$(setting ClusterName)" ]; then
        SLURM_CLUSTERS=$home scancel "$job"
        refuse "sbatch sent the job to the cluster $home: add --clusters=$home"
    fi
    submitted+=("$job")
}

# Tasks without a merge would never give a total, so either all jobs are submitted or none.
withdraw() {
    if [ ${#submitted[@]} -gt 0 ]; then
        echo "cancelling the jobs that were just submitted: ${submitted[*]}" >&2
        scancel "${submitted[@]}"
    fi
}

# An array's indices must stay below MaxArraySize, and it may have at most max_array_tasks of them,
# so many shards go out as several arrays.
submit_shards() {
    local size index first tasks=()
    size=$(setting MaxArraySize)
    if [[ $(setting SchedulerParameters | tr '[:upper:]' '[:lower:]') =~ max_array_tasks=([0-9]+) ]]; then
        [ "$size" -le "${BASH_REMATCH[1]}" ] || size=${BASH_REMATCH[1]}
    fi
    [ "$size" -gt 0 ] || refuse "this cluster allows no job arrays"
    # A list of many more indices would be too long for one argument.
    [ "$size" -le 1000 ] || size=1000
    for index in "$@"; do
        tasks[index - index % size]+=,$((index % size))
    done
    for first in "${!tasks[@]}"; do
        submit sbatch "${for_sbatch[@]}" "${for_every_job[@]}" --job-name="$count_name-$first" \
            --array="${tasks[first]#,}" --output="q$n-%A-%a.log" \
            "$script" --as-task "$program" "$n" "$shards" "$first" "${for_count[@]}" ||
            refuse "sbatch did not take the shards"
    done
}

# The merge waits for these arrays. It needs one CPU, so it takes from them only what a cluster may
# demand of every job. Asking Slurm for that works however the user spelt the options.
submit_merge() {
    local option value variable inherited=() without=()
    for option in partition:%P account:%a qos:%q reservation:%v wckey:%w constraint:%f time:%l; do
        value=$(squeue --noheader --states=all --jobs="${*: -1}" --format="=${option#*:}" |
            sed -n 's/^=//p' | tail -n 1)
        # A star marks a default wckey, which cannot be asked for.
        [[ $value =~ ^(|\(null\)|NOT_SET|INVALID|\*.*)$ ]] || inherited+=("--${option%:*}=$value")
    done
    # These variables are options too.
    for variable in "${!SBATCH_@}"; do
        without+=(--unset="$variable")
    done
    submit env "${without[@]}" sbatch "${inherited[@]}" --ntasks=1 --cpus-per-task=1 \
        "${for_merge[@]}" "${for_every_job[@]}" --job-name="$count_name-merge" \
        --dependency="afterany$(printf ':%s' "$@")" --output="q$n-merge.log" \
        "$script" --as-merge "$program" "$n" "$shards" ||
        refuse "sbatch did not take the merge: MERGE_OPTIONS can give it other options"
}

read_arguments "$@"
choose_cluster
find_programs
mkdir -p -- "$folder"
cd -- "$folder"
folder=$(pwd -P)
try_a_task
for_every_job=(--parsable --requeue --open-mode=append --chdir="$folder")
# The checksum tells this count's jobs from those of the same N with another folder or another K.
count_name=q$n-$(cksum <<<"$shards $folder" | cut -d' ' -f1)
# These variables would hide jobs from squeue, or spare them from scancel.
unset "${!SQUEUE_@}" "${!SCANCEL_@}"

# Two commands that are given at the same moment must not both find the queue empty.
exec 9>>submit.lock
flock 9 || echo "warning: $folder has no locks, so give one command at a time" >&2

# The queue is read first. A task that finishes in between is then seen twice, not missed.
queued_arrays=() queued_shards=() queued_merges=() unfinished=() wanted=() submitted=()
read_queue
read_checkpoints
for index in "${unfinished[@]}"; do
    [ -n "${queued_shards[index]-}" ] || wanted+=("$index")
done

if [ ${#wanted[@]} -eq 0 ] && [ ${#queued_merges[@]} -gt 0 ]; then
    echo "submitted 0 of $shards shards: the unfinished ones are in the queue already; job ${queued_merges[0]} merges them into $folder/total.txt"
    exit
fi

check_room_for $((${#wanted[@]} + 1))
trap withdraw EXIT
submit_shards "${wanted[@]}"
arrays=("${!queued_arrays[@]}" "${submitted[@]}")
submit_merge "${arrays[@]}"
trap - EXIT
# An earlier merge does not wait for the new shards, so the new merge replaces it.
[ ${#queued_merges[@]} -eq 0 ] || scancel "${queued_merges[@]}"
echo "submitted ${#wanted[@]} of $shards shards (jobs ${arrays[*]}); job $job merges them into $folder/total.txt"
