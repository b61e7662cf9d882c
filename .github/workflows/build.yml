# Builds the files of a release, and keeps them as artifacts. It publishes nothing.
name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel-and-binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # On Linux this builds in a manylinux container, so that the files run on old systems too.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --release --out dist
      - name: Count with the wheel and with its command
        run: |
          pip install --no-index dist/*.whl
          python -c 'import queencount; assert queencount.count(16) == 14772512'
          test "$(queencount 16)" = 14772512
      # An artifact loses the permission to execute a file, but an archive keeps it.
      - name: Pack the wheel's command as a plain binary
        run: |
          python -m zipfile --extract dist/*.whl unpacked
          mkdir "queencount-$TARGET"
          cp unpacked/*.data/scripts/* README.md LICENSE-* "queencount-$TARGET"
          chmod +x "queencount-$TARGET"/queencount*
          tar -czf "queencount-$TARGET.tar.gz" "queencount-$TARGET"
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: dist/*.whl
          if-no-files-found: error
      - uses: actions/upload-artifact@v6
        with:
          name: binary-${{ matrix.target }}
          path: queencount-*.tar.gz
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.9"
      - name: Build the sdist, and count with what it installs
        run: |
          pip install build
          python -m build --sdist
          pip install dist/*.tar.gz
          python -c 'import queencount; assert queencount.count(16) == 14772512'
          test "$(queencount 16)" = 14772512
      - uses: actions/upload-artifact@v6
        with:
          name: sdist
          path: dist/*.tar.gz
          if-no-files-found: error
