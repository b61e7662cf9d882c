#!/usr/bin/env bash
# Checks the code that a build on x86-64 Linux leaves out. It type-checks macOS and Windows, builds
# the core for WebAssembly, and runs the NEON kernel under qemu. It gets the standard libraries from
# conda-forge if micromamba is installed, and from rustup if not.
set -euo pipefail
cd "$(dirname "$0")/.."

ARM=aarch64-unknown-linux-gnu
TARGETS=(aarch64-apple-darwin x86_64-pc-windows-msvc wasm32-unknown-unknown "$ARM")
# A standard library works only with the compiler of its own version.
CONDA_RUST=1.94.0

if ! command -v qemu-aarch64 >/dev/null || ! command -v aarch64-linux-gnu-gcc >/dev/null; then
    echo "error: install qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross" >&2
    exit 1
fi
if command -v micromamba >/dev/null; then
    toolchain=$PWD/target/rust-$CONDA_RUST
    packages=("rust=$CONDA_RUST") is_installed=true
    for target in "${TARGETS[@]}"; do
        packages+=("rust-std-$target=$CONDA_RUST")
        [ -d "$toolchain/lib/rustlib/$target" ] || is_installed=false
    done
    $is_installed ||
        micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge "${packages[@]}"
    PATH=$toolchain/bin:$PATH
elif command -v rustup >/dev/null; then
    rustup target add "${TARGETS[@]}"
else
    echo "error: the standard libraries of ${TARGETS[*]} need rustup or micromamba" >&2
    exit 1
fi

# These flags, and perhaps the compiler, differ from those of the other builds. A folder of its own
# keeps each from rebuilding the other.
export RUSTFLAGS="-D warnings" CARGO_TARGET_DIR=target/other-systems
cargo check --locked --all-targets --target aarch64-apple-darwin --target x86_64-pc-windows-msvc
cargo check --locked --package queencount-core --target wasm32-unknown-unknown

# Emulation is slow, so only the quick tests of the kernels run. test-emulated.sh runs them all.
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export QUEENCOUNT_TEST_KERNEL=neon
cargo test --locked --target "$ARM" --package queencount-simd --lib
cargo test --locked --target "$ARM" --package queencount-core --test all -- kernels::
