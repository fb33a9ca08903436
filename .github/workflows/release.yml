# Builds the release files for a tag such as v0.3.0, publishes them, and tries the action on them.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { name: linux, os: ubuntu-24.04, steps: linux try_linux wheel_linux try_wheel }
          - { name: linux-arm, os: ubuntu-24.04, steps: linux_arm try_linux_arm wheel_linux_arm }
          - { name: windows, os: ubuntu-24.04, steps: windows try_windows wheel_windows }
          - { name: macos, os: macos-15, steps: macos try_macos }
    name: Build for ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: packaging/release tag ${{ matrix.steps }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: packaging/release checksums
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "CHANGELOG.md lists what is new." dist/*
        env:
          GH_TOKEN: ${{ github.token }}

  action:
    needs: publish
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./
        with:
          files: data/train.csv
          args: --unique --duplicates
