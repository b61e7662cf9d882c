#!/usr/bin/env bash
# Tests slurm-count.sh on a real Slurm with one node, which it starts in a network namespace of its
# own. It checks which jobs are queued, and then counts Q(21): a task is preempted in mid-count, and
# a lost shard is rerun. It needs root, and on Debian these packages:
#
#   apt-get install --no-install-recommends slurmctld slurmd slurm-client munge iproute2
set -euo pipefail
cd "$(dirname "$0")/.."

N=21 PUBLISHED=314666222712 SHARDS=4

fail() {
    echo "error: $1" >&2
    exit 1
}

if [ "${1-}" != --isolated ]; then
    [ "$(id -u)" -eq 0 ] || fail "this test needs root"
    for tool in slurmctld slurmd sbatch munged ip; do
        command -v $tool >/dev/null || fail "$tool is missing: see the top of this script"
    done
    [ -n "${QUEENCOUNT-}" ] || cargo build --release --quiet
    export QUEENCOUNT=${QUEENCOUNT:-$PWD/target/release/queencount}
    exec unshare --net scripts/test-slurm.sh --isolated
fi

ip link set lo up
# With only 127.0.0.1, Slurm resolves no address.
ip addr add 127.0.0.2/8 dev lo

scratch=$(mktemp -d) host=$(hostname -s) daemons=()
chmod 755 "$scratch"
export SLURM_CONF=$scratch/slurm.conf
clean_up() {
    [ $? -eq 0 ] || tail -n 20 "$scratch"/*.log "$scratch"/*/*.log >&2 || true
    timeout 10 scancel --user=root || true
    kill "${daemons[@]}" || true
    wait
    rm -rf "$scratch"
}
trap clean_up EXIT

# wait_until WHAT COMMAND...
wait_until() {
    local deadline=$((SECONDS + 600))
    until "${@:2}" 2>/dev/null; do
        [ $SECONDS -lt $deadline ] || fail "gave up waiting until $1"
        sleep 0.2
    done
}

cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket,cred_expire=10
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,max_array_tasks=6
ReturnToService=2
KillWait=3
MaxJobCount=100
MaxArraySize=8
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=low Nodes=ALL PriorityTier=1 Default=YES
PartitionName=high Nodes=ALL PriorityTier=2
PartitionName=other Nodes=ALL PriorityTier=1
EOF
mkdir "$scratch/state" "$scratch/spool"
(umask 077 && head -c 64 /dev/urandom >"$scratch/munge.key")
munged -F --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
    --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" >"$scratch/munged.log" 2>&1 &
daemons+=($!)
wait_until "munge is up" test -S "$scratch/munge.socket"
for daemon in slurmctld slurmd; do
    $daemon -D >"$scratch/$daemon.log" 2>&1 &
    daemons+=($!)
done

node_is_idle() { [ "$(sinfo --noheader --partition=low --format=%t)" = idle ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }
has_records() { [ "$(wc -l <"$1")" -gt 20 ]; }

# expect WHAT ACTUAL EXPECTED
expect() { [ "$2" = "$3" ] || fail "$1: expected '$3', but got '$2'"; }

# Prints the given fields of each queued task, or of each queued merge.
tasks() { squeue --noheader --array --format="%j $1" | sed -n 's/^q[0-9-]* //p'; }
merges() { squeue --noheader --array --format="%j $1" | sed -n 's/^q[0-9-]*-merge //p'; }

# check_total FOLDER TOTAL
check_total() {
    wait_until "the jobs end" queue_is_empty
    expect "the total" "$(cat "$1/total.txt")" "$2"
}

# The tasks are held, so that the queue stands still. With at most six tasks in an array, ten shards
# need two.
test_the_queue() {
    local folder="$scratch/held"
    submit() {
        SBATCH_EXCLUSIVE=exclusive scripts/slurm-count.sh 12 10 "$folder" --hold -p other \
            --cpus-per-task 2 --time=7 --array=0-2
    }
    submit &
    submit
    wait $!
    submit | grep "submitted 0 of 10" || fail "a repeated command did not say that it added nothing"
    expect "the tasks after three commands" "$(tasks %i | wc -l)" 10
    expect "the CPUs of a task" "$(tasks %C | sort -u)" 2
    expect "the merge's CPUs, partition, time and sharing" "$(merges '%C %P %l %h')" "1 other 7:00 OK"

    scancel "$(tasks %i | tail -n 1)"
    submit | grep "submitted 1 of 10" || fail "a cancelled task was not submitted again"
    expect "the tasks and merges" "$(tasks %i | wc -l) $(merges %i | wc -l)" "10 1"
    expect "the arrays that the merge awaits" "$(merges %E | grep -o afterany | wc -l)" 3

    scancel "$(merges %i)"
    submit | grep "submitted 0 of 10" || fail "a cancelled merge brought new tasks"
    scontrol release "$(tasks %F | sort -u | paste -sd,)"
    check_total "$folder" 14200
}

# refused CAUSE ARGUMENT...
refused() {
    local complaint
    ! complaint=$(scripts/slurm-count.sh "${@:2}" 2>&1) || fail "this was not refused: ${*:2}"
    grep "$1" <<<"$complaint" || fail "the refusal does not say '$1': $complaint"
    expect "the queue after a refusal" "$(squeue --noheader)" ""
}

test_that_no_task_is_left_without_a_merge() {
    refused "MaxJobCount is 100" 12 100 "$scratch/many" --hold
    MERGE_OPTIONS=--partition=none refused "did not take the merge" 12 10 "$scratch/many" --hold
}

test_that_options_are_tried_on_the_real_board() {
    refused "off the board of 12 by 12" 12 2 "$scratch/queen" -- --queen 12,12
    refused "too large" 999 2 "$scratch/queen"
    scripts/slurm-count.sh 14 2 "$scratch/queen" --cpus-per-task=1 -- --queen 12,12
    check_total "$scratch/queen" "$("$QUEENCOUNT" 14 --queen 12,12 --method backtrack)"
}

# A second cluster would need an accounting database. So these stand-ins take the real Slurm for a
# remote cluster named "test", and note each call that is not meant for that cluster.
make_the_cluster_remote() {
    local tool
    mkdir "$scratch/remote"
    cat >"$scratch/remote/stand-in" <<'END'
#!/usr/bin/env bash
tool=${0##*/} cluster=${SLURM_CLUSTERS-} options=()
[ "$tool" != sbatch ] || cluster=${cluster:-${SBATCH_CLUSTERS-}}
while [ $# -gt 0 ]; do
    case $1 in
    -M | --cluster | --clusters) cluster=$2 && shift ;;
    -Mtest | -HMtest | --cluster=test | --clusters=test) cluster=test ;;
    *) options+=("$1") ;;
    esac
    shift
done
if [ "$cluster" != test ]; then
    echo "$tool" >>"${0%/*}/local-calls"
    [ "$tool" != scontrol ] || printf '%s = %s\n' ClusterName local MaxArraySize 6 MaxJobCount 99
    exit 0
fi
unset SLURM_CLUSTERS SBATCH_CLUSTERS
PATH=${PATH#*:}
[ "$tool" = sbatch ] || exec "$tool" "${options[@]}"
job=$(sbatch --hold "${options[@]}") && echo "$job;test"
END
    chmod +x "$scratch/remote/stand-in"
    for tool in sbatch squeue scontrol scancel; do
        ln -s stand-in "$scratch/remote/$tool"
    done
}

test_that_no_job_of_the_local_cluster_is_cancelled() {
    local way options calls=$scratch/remote/local-calls
    # The merge is refused, so the script cancels the tasks that it has submitted.
    fail_remotely() {
        ! PATH=$scratch/remote:$PATH MERGE_OPTIONS=--partition=none \
            scripts/slurm-count.sh 12 2 "$scratch/far" "$@" 2>"$scratch/complaint" ||
            fail "this was not refused: $*"
        expect "the queue after a refusal" "$(squeue --noheader)" ""
    }
    make_the_cluster_remote
    for way in '-M test' -Mtest '--cluster test' --cluster=test '--clusters test' --clusters=test; do
        read -ra options <<<"$way"
        fail_remotely "${options[@]}"
        grep -q cancelling "$scratch/complaint" || fail "$way submitted nothing"
    done
    SBATCH_CLUSTERS="test" fail_remotely
    [ ! -e "$calls" ] || fail "these went to the local cluster: $(cat "$calls")"

    fail_remotely -HMtest
    grep "add --clusters=test" "$scratch/complaint" || fail "a job on another cluster went unnoticed"
    ! grep scancel "$calls" || fail "a job of the local cluster was cancelled"
    refused "name one cluster" 12 2 "$scratch/far" --clusters=test,other
}

test_that_new_shards_follow_the_plan_of_the_old() {
    local folder="$scratch/older"
    mkdir "$folder"
    "$QUEENCOUNT" 16 --method split --plan 1 --shard 0/2 --checkpoint "$folder/q16-0-of-2.ckpt"
    scripts/slurm-count.sh 16 2 "$folder" --cpus-per-task=1
    check_total "$folder" 14772512
}

test_preemption_and_a_lost_shard() {
    local folder="$scratch/a folder"
    submit() { scripts/slurm-count.sh $N $SHARDS "$folder" --cpus-per-task=1; }
    submit
    wait_until "shard 0 has saved some blocks" has_records "$folder/q$N-0-of-$SHARDS.ckpt"
    submit | grep "submitted 0 of $SHARDS" || fail "running shards were submitted again"
    sbatch --quiet --partition=high --cpus-per-task=2 --output=/dev/null --wrap='sleep 1'
    check_total "$folder" $PUBLISHED
    grep -h 'stopped by a signal' "$folder"/q$N-*-0.log || fail "shard 0 was not preempted in mid-count"
    grep -h 'resuming' "$folder"/q$N-*-0.log || fail "shard 0 did not resume"

    rm "$folder/q$N-2-of-$SHARDS.ckpt" "$folder/total.txt"
    submit | grep "submitted 1 of $SHARDS" || fail "the rerun did not submit just the lost shard"
    check_total "$folder" $PUBLISHED
    expect "the answer of a finished count" "$(submit 2>/dev/null)" $PUBLISHED
}

wait_until "the node is up" node_is_idle
test_the_queue
test_that_no_task_is_left_without_a_merge
test_that_options_are_tried_on_the_real_board
test_that_no_job_of_the_local_cluster_is_cancelled
test_that_new_shards_follow_the_plan_of_the_old
test_preemption_and_a_lost_shard
echo "passed: no job was queued twice, and Q($N) = $PUBLISHED after a preemption and a lost shard"
