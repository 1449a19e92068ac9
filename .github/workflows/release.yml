# Builds the wheel and the npm packages for each platform, and keeps them with the run.
# It publishes nothing.
name: Release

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
  package:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: macos-arm64, runner: macos-15 }
          - { platform: macos-x64, runner: macos-15-intel }
          - { platform: windows-x64, runner: windows-2025 }
    env:
      # Windows's runner has no assembler for AWS-LC.
      AWS_LC_SYS_PREBUILT_NASM: "1"
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - name: Keep the scripts' line ends
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - name: Install a Bash that the scripts run on
        if: runner.os == 'macOS'
        run: brew install bash
      - name: Install the build tools
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          python -m pip install hatchling==1.33.0

      - name: Build the packages
        run: |
          mkdir dist
          { scripts/package-python && scripts/package-node; } | while IFS= read -r file; do
            cp "$file" dist
          done

      - name: Install each in an empty folder, and run the demo
        run: |
          packages=$PWD/dist
          cd "$(mktemp -d)"
          python -m pip install --no-index "$packages"/*.whl
          python -m oblivio demo
          npm init --yes
          npm install --offline --ignore-scripts "$packages"/*.tgz
          node_modules/.bin/oblivio demo

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist
          if-no-files-found: error
