# Builds and tests a wheel for each platform. A tag such as v0.1.0 also makes a release of them.
name: Wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # A fixed Rust, so that a new Clippy cannot fail a tree that has not changed.
      - run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0
      - run: bash .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist/*.tar.gz

  wheel:
    strategy:
      fail-fast: false
      matrix:
        # x86-64 and aarch64 Linux, Apple silicon and Intel macOS, x86-64 Windows
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      # One abi3 wheel serves every Python; it is tested on the oldest and on a recent one.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build
        env:
          OPTIONS: ${{ runner.os == 'Linux' && '--zig --compatibility manylinux2014' || '' }}
        run: |
          python -m pip install 'pip>=25.1' uv
          python -m pip install --group wheel
          # shellcheck disable=SC2086
          maturin build --release --locked --out dist $OPTIONS
      - name: Test
        run: |
          wheel=$(echo dist/*.whl)
          for version in 3.11 3.13; do
            uv venv --clear --python "$version"
            uv pip install "${wheel}[dask,plot,testing]" --group test
            uv run --no-project sightwalk demo
            uv run --no-project python -m pytest
          done
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  release:
    if: github.ref_type == 'tag'
    needs: [checks, wheel]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Attach the files to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
