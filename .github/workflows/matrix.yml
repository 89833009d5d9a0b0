# The targets of scripts/matrix, and those that need a host of their own. See docs/platforms.md.
name: matrix

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: scripts/matrix
      - name: Keep the verifiers, and what x86-64 recorded
        uses: actions/upload-artifact@v4
        with:
          name: linux
          path: |
            build/matrix/verifiers
            build/matrix/run/replays
            build/matrix/run/halves
            build/matrix/run/sample.txt
      - name: Keep the evidence
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: linux-failure
          path: build/matrix/run

  hosts:
    needs: linux
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: msvc, os: windows-2022, options: -A x64}
          - {name: clang-cl, os: windows-2022, options: -A x64 -T ClangCL}
          - {name: macos-arm64, os: macos-15, options: -DCMAKE_BUILD_TYPE=Release}
          - {name: macos-x86_64, os: macos-15-intel, options: -DCMAKE_BUILD_TYPE=Release}
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: linux, path: linux}
      - name: Build
        run: |
          cmake -S tests/matrix -B build -DLOCKSTEP_SYSTEM_PACKAGES=OFF ${{ matrix.options }}
          cmake --build build --config Release --parallel 4
      - name: Unit tests
        run: build/bin/platform_tests
      - name: Verify, resume, record and cook on each back end
        run: |
          mkdir recorded
          backends=$(build/bin/lockstep-verify --backends | tr -d '\r')
          for backend in $backends; do
            verifier=(build/bin/lockstep-verify --backend "$backend" --threads 2)
            "${verifier[@]}" --strict --artifacts recorded linux/run/replays/* linux/run/halves/*
            for replay in linux/run/replays/*; do
              "${verifier[@]}" --copy "recorded/$backend-${replay##*/}" "$replay"
            done
            "${verifier[@]}" --sample "recorded/$backend-sample.lsr" | tr -d '\r' | diff linux/run/sample.txt -
          done
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: recorded-${{ matrix.name }}
          path: recorded

  back-on-linux:
    needs: hosts
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
      - name: Verify what the other hosts recorded
        run: |
          chmod +x linux/verifiers/gcc-O2/lockstep-verify
          linux/verifiers/gcc-O2/lockstep-verify --strict recorded-*/*.lsr
