# A tag such as v1.2.3 makes a draft release. Started by hand, it only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    container:
      # The packages need a glibc as new as the one that they were built with.
      image: debian:12
      # For the mounts and namespaces of packaging/prove.
      options: --privileged
    env:
      HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
      DEBEMAIL: ${{ vars.DEBEMAIL }}
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$PWD"
      - run: packaging/build
      - run: packaging/prove target/packages/*.deb target/proof
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: proof-${{ matrix.runner }}
          path: target/proof
      - uses: actions/upload-artifact@v6
        with:
          name: packages-${{ matrix.runner }}
          path: target/packages
          if-no-files-found: error

  macos-and-windows:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: packaging/build
      - uses: actions/upload-artifact@v6
        with:
          name: packages-${{ matrix.runner }}
          path: target/packages
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: [linux, macos-and-windows]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: packages-*
          merge-multiple: true
      - name: Check that the tag names the version
        run: ls "waggle-${GITHUB_REF_NAME#v}-linux-x86_64.tar.gz"
      - run: sha256sum -- * >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
