name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  CARGO_PROFILE_DEV_DEBUG: "false"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: ui/package-lock.json
      - name: Install Rust
        run: |
          rustup toolchain install 1.95.0 --profile default --no-self-update
          rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2

      - name: Run the linters and all tests, the window's included
        if: runner.os == 'Linux'
        run: |
          # The tests of full and read-only disks need user namespaces.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          make test lint

      - name: Install pdftotext, for a built-in skill's tests
        if: runner.os == 'macOS'
        run: brew install poppler
      - name: Run clippy, and the Rust and UI tests
        if: runner.os != 'Linux'
        run: |
          npm --prefix ui ci
          npm --prefix ui test
          cargo test --workspace --locked --no-fail-fast
          cargo clippy --workspace --all-targets --locked -- -D warnings
