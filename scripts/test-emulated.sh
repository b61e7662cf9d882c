#!/usr/bin/env bash
# Runs the test suite on other CPUs, under qemu-user, from an x86-64 Linux machine.
#
#   scripts/test-emulated.sh [nehalem] [haswell] [neon]     (default: nehalem and neon)
#
# nehalem has no AVX; haswell has AVX2 and no AVX-512. docs/testing.md lists what to install.
set -euo pipefail
cd "$(dirname "$0")/.."

need() {
    command -v "$1" >/dev/null || { echo "error: $1 is missing: install $2" >&2; exit 1; }
}

# test_on TARGET KERNEL EMULATOR...
test_on() {
    local target=$1 kernel=$2 variable
    shift 2
    need "$1" qemu-user
    variable=CARGO_TARGET_$(tr 'a-z-' 'A-Z_' <<<"$target")_RUNNER
    env "$variable=$*" QUEENCOUNT_TEST_RUNNER="$*" QUEENCOUNT_TEST_KERNEL="$kernel" \
        cargo test --locked --target "$target" --lib --tests
}

[ $# -gt 0 ] || set -- nehalem neon
for cpu in "$@"; do
    case $cpu in
    nehalem) test_on x86_64-unknown-linux-gnu portable qemu-x86_64 -cpu Nehalem ;;
    haswell) test_on x86_64-unknown-linux-gnu avx2 qemu-x86_64 -cpu Haswell,check=off ;;
    neon)
        need aarch64-linux-gnu-g++ "g++-aarch64-linux-gnu and libc6-dev-arm64-cross"
        export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
        CXX=aarch64-linux-gnu-g++ test_on aarch64-unknown-linux-gnu neon qemu-aarch64 -L /usr/aarch64-linux-gnu
        ;;
    *)
        echo "error: unknown CPU '$cpu': choose nehalem, haswell or neon" >&2
        exit 2
        ;;
    esac
done
