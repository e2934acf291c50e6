# Checked with actionlint, but never yet run by GitHub. See docs/install.md.
name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Let an Electron with no AppArmor profile make its sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm test
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results
          if-no-files-found: ignore

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            installer: dist/*.deb
            program: /opt/Footnote/footnote-desktop
          - os: macos-15
            installer: dist/*.dmg
            program: dist/mac-arm64/Footnote.app/Contents/MacOS/Footnote
          - os: windows-2025
            installer: dist/*-setup.exe
            program: dist/win-unpacked/Footnote.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm run package
      # User namespaces stay restricted here, so the tests pass only if the AppArmor profile works.
      - name: Install the .deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y ./dist/*.deb
          footnote --version
      - run: npm run test:package -- ${{ matrix.program }}
        env:
          FOOTNOTE_MODELS_DIR: ${{ runner.temp }}/models
      - uses: actions/upload-artifact@v4
        with:
          name: footnote-${{ runner.os }}
          path: ${{ matrix.installer }}
          if-no-files-found: error

  npm-package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: npm pack
      - run: npm install --global ./footnote-*.tgz
      - name: Write a cited report
        run: |
          footnote research "Why were sailings cancelled in winter?" --folder resources/sample/documents \
            --no-web --yes --json | jq -e '.claims[0].citations[0].quote'
