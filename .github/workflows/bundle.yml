name: Bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, file: deb/*.deb }
          - { os: windows-2025, file: nsis/*.exe }
          # The app is in the image, which keeps its execute bits.
          - { os: macos-15, file: dmg/*.dmg }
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
          rustup toolchain install 1.95.0 --profile minimal --no-self-update
          rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2

      - name: Build
        run: |
          scripts/setup run
          npm --prefix ui run build
          npm --prefix ui run tauri -- build

      - name: Install the package
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./target/release/bundle/deb/*.deb
          echo "PROGRAMS=/usr/bin" >>"$GITHUB_ENV"
      - name: Run the installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait -FilePath (Get-Item target/release/bundle/nsis/*.exe).FullName -ArgumentList /S
          "PROGRAMS=C:/Program Files/Skillyard" >> $env:GITHUB_ENV
      - name: Find the app
        if: runner.os == 'macOS'
        run: echo "PROGRAMS=$PWD/target/release/bundle/macos/Skillyard.app/Contents/MacOS" >>"$GITHUB_ENV"

      - name: Check that both programs are there, and link a skill in a scratch home
        run: |
          test -x "$PROGRAMS/skillyard-app"
          export HOME="$RUNNER_TEMP/home" USERPROFILE="$RUNNER_TEMP/home" SKILLYARD_HOME="$RUNNER_TEMP/yard"
          unset XDG_CONFIG_HOME
          mkdir -p "$HOME/.claude"
          cd "$HOME"
          "$PROGRAMS/skillyard" install commit-message
          test -f .claude/skills/commit-message/SKILL.md
          "$PROGRAMS/skillyard" disable commit-message
          test ! -e .claude/skills/commit-message

      - uses: actions/upload-artifact@v5
        with:
          name: skillyard-${{ runner.os }}-${{ runner.arch }}
          path: target/release/bundle/${{ matrix.file }}
          if-no-files-found: error
