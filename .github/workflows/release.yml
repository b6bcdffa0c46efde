# Builds every release file on Linux, then installs and uses those very files with Chrome on each system.
# A version tag also gets a draft release. Nothing is published to npm or the Chrome Web Store.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo xtask dist all
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test -f "target/dist/tabwire-extension-${GITHUB_REF_NAME#v}.zip"
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: target/dist
          if-no-files-found: error

  # The whole suite needs X11, to play a user with a real keyboard and window focus.
  suite:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --component clippy,rustfmt --profile minimal && rustup default 1.95
      # Branded Chrome ignores the suite's --load-extension, and Ubuntu's Chromium is a Snap.
      - name: Install Chrome for Testing
        run: |
          chrome=$(npx --yes @puppeteer/browsers install chrome@stable --path "$RUNNER_TEMP" | cut -d ' ' -f 2-)
          sudo ln -sf "$chrome" /usr/local/bin/chromium
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  installed:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            browser: google-chrome
          - os: macos-15
            browser: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
          # Here tabwire finds Chrome itself.
          - os: windows-2025
            browser: ''
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      TABWIRE_BROWSER: ${{ matrix.browser }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: target/dist
      - run: npm ci
      - run: node --test --test-timeout=600000 --test-reporter=spec tests/dist/packages.test.js

  draft:
    if: github.ref_type == 'tag'
    needs: [suite, installed]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md dist/*.* dist/SHA256SUMS dist/npm/*
        env:
          GH_TOKEN: ${{ github.token }}
