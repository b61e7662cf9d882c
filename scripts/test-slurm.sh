#!/usr/bin/env bash
# Starts a one-node Slurm in a network namespace of its own, and counts Q(21) with slurm-count.sh:
# a task is preempted in mid-count, and then a lost shard is rerun. Needs root, and on Debian:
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
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
KillWait=3
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=low Nodes=ALL PriorityTier=1 Default=YES
PartitionName=high Nodes=ALL PriorityTier=2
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
folder="$scratch/a folder"
count() { scripts/slurm-count.sh $N $SHARDS "$folder" --cpus-per-task=1; }
has_records() { [ "$(wc -l <"$folder/q$N-0-of-$SHARDS.ckpt")" -gt 20 ]; }
check_total() {
    wait_until "the jobs end" queue_is_empty
    [ "$(cat "$folder/total.txt")" = $PUBLISHED ] || fail "the total is not $PUBLISHED"
}

wait_until "the node is up" node_is_idle
count
wait_until "shard 0 has saved some blocks" has_records
sbatch --quiet --partition=high --cpus-per-task=2 --output=/dev/null --wrap='sleep 1'
check_total
grep -h 'stopped by a signal' "$folder"/q$N-*-0.log || fail "shard 0 was not preempted in mid-count"
grep -h 'resuming' "$folder"/q$N-*-0.log || fail "shard 0 did not resume"

rm "$folder/q$N-2-of-$SHARDS.ckpt" "$folder/total.txt"
count | grep "submitted 1 of $SHARDS" || fail "the rerun did not submit just the lost shard"
check_total
[ "$(count 2>/dev/null)" = $PUBLISHED ] || fail "a finished count was submitted again"
echo "passed: Q($N) = $PUBLISHED after a preemption, and again after a lost shard"
