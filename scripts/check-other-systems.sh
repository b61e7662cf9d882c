#!/usr/bin/env bash
# Type-checks the code that a build on x86-64 Linux leaves out, with warnings as errors. Nothing is
# linked or run, so it needs only the standard library of each target. It gets those from
# conda-forge if micromamba is installed, and from rustup if not.
set -euo pipefail
cd "$(dirname "$0")/.."

# The Apple target has 64-bit Arm, so it checks the NEON kernel as well as the macOS code.
TARGETS=(aarch64-apple-darwin x86_64-pc-windows-msvc)
# A standard library works only with the compiler of its own version.
CONDA_RUST=1.94.0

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
RUSTFLAGS="-D warnings" cargo check --locked --all-targets --target-dir target/other-systems \
    "${TARGETS[@]/#/--target=}"
