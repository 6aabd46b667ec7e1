name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A package runs on the system that built it and on later ones, so these are old ones.
        os: [ubuntu-22.04, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version

      - name: Check, test and package
        if: runner.os == 'Linux'
        run: bash .ci/run

      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Package
        if: runner.os != 'Linux'
        run: python packaging/bootstrap.py package

      - uses: actions/upload-artifact@v5
        with:
          name: network-playground-${{ matrix.os }}
          path: dist/*
          if-no-files-found: error
          compression-level: 0

      - name: Test
        if: runner.os != 'Linux'
        run: python packaging/bootstrap.py test
