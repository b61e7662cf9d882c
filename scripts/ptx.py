#!/usr/bin/env python3
"""Compiles crates/cuda/src/kernel.cu to kernel.ptx, which the library embeds. x86-64 Linux only.

It needs no GPU and no toolkit: it fetches NVIDIA's compiler with pip, into target/.

    scripts/ptx.py            rewrite the PTX
    scripts/ptx.py --check    fail if the PTX is stale
"""

import argparse
import ctypes
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
SOURCE = PROJECT / "crates/cuda/src/kernel.cu"
PTX = SOURCE.with_suffix(".ptx")

# A driver refuses PTX that is newer than itself, so the compiler is old on purpose. The driver
# makes the machine code. crates/cuda/src/device.rs states both limits.
COMPILER = "12.0.76"
OLDEST_GPU = 70
NEWEST_GPU = 90
TOOLS = PROJECT / f"target/cuda-{COMPILER}"


def fetch_tools() -> None:
    if not (TOOLS / "nvidia").is_dir():
        packages = [f"nvidia-cuda-{tool}-cu12=={COMPILER}" for tool in ("nvrtc", "nvcc")]
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        if subprocess.call([*pip, "install", "--no-deps", "--target", str(TOOLS), *packages]):
            sys.exit("error: pip could not fetch the compiler")


def compile_to_ptx(source: bytes) -> bytes:
    folder = TOOLS / "nvidia/cuda_nvrtc/lib"
    # The compiler looks for this one by name, and finds it only if it is loaded already.
    ctypes.CDLL(str(folder / "libnvrtc-builtins.so.12.0"))
    nvrtc = ctypes.CDLL(str(folder / "libnvrtc.so.12"))
    program = ctypes.c_void_p()

    def text_of(part: str) -> bytes:
        size = ctypes.c_size_t()
        getattr(nvrtc, f"nvrtcGet{part}Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{part}")(program, text)
        return text.value

    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, SOURCE.name.encode(), 0, None, None)
    options = [f"--gpu-architecture=compute_{OLDEST_GPU}".encode(), b"--std=c++17"]
    array = (ctypes.c_char_p * len(options))(*options)
    status = nvrtc.nvrtcCompileProgram(program, len(options), array)
    if (log := text_of("ProgramLog").decode()) or status:
        sys.exit(f"{log}error: {SOURCE.name} does not compile cleanly")
    return text_of("PTX")


def check_that_it_assembles(ptx: bytes) -> None:
    """As a driver will have to. Anything that leaves the registers would be slow, and fails."""
    ptxas = str(TOOLS / "nvidia/cuda_nvcc/bin/ptxas")
    strict = ["--warn-on-spills", "--warn-on-local-memory-usage", "--warning-as-error"]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, PTX.name).write_bytes(ptx)
        for gpu in (OLDEST_GPU, NEWEST_GPU):
            if subprocess.call([ptxas, f"-arch=sm_{gpu}", *strict, PTX.name], cwd=scratch):
                sys.exit(f"error: the PTX does not assemble cleanly for sm_{gpu}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    arguments = parser.parse_args()
    fetch_tools()
    ptx = compile_to_ptx(SOURCE.read_bytes())
    if arguments.check and not (PTX.exists() and PTX.read_bytes() == ptx):
        sys.exit(f"error: {PTX.relative_to(PROJECT)} is stale: run scripts/ptx.py")
    check_that_it_assembles(ptx)
    if not arguments.check:
        PTX.write_bytes(ptx)


if __name__ == "__main__":
    main()
