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
      - run: for package in target/packages/*; do packaging/prove "$package" "target/proof/${package##*.}"; done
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
    env:
      CAN_SIGN_MACOS: ${{ secrets.MACOS_CERTIFICATE != '' }}
      CAN_NOTARISE: ${{ secrets.MACOS_CERTIFICATE != '' && secrets.APPLE_API_KEY != '' }}
      CAN_SIGN_WINDOWS: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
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
      - name: Put the Developer ID into a keychain
        if: runner.os == 'macOS' && env.CAN_SIGN_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db lock=$(uuidgen)
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security create-keychain -p "$lock" "$keychain"
          security set-keychain-settings -t 21600 "$keychain"
          security unlock-keychain -p "$lock" "$keychain"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$lock" "$keychain"
          security list-keychains -d user -s "$keychain"
          echo "MACOS_SIGNING_IDENTITY=Developer ID Application" >>"$GITHUB_ENV"
      - name: Lay out the key for notarising
        if: runner.os == 'macOS' && env.CAN_NOTARISE == 'true'
        env:
          KEY: ${{ secrets.APPLE_API_KEY }}
        run: |
          echo "$KEY" >"$RUNNER_TEMP/key.p8"
          echo "APPLE_API_KEY=$RUNNER_TEMP/key.p8" >>"$GITHUB_ENV"
      - name: Lay out the certificate for Windows
        if: runner.os == 'Windows' && env.CAN_SIGN_WINDOWS == 'true'
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
        run: |
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.pfx"
          echo "WINDOWS_CERTIFICATE=$RUNNER_TEMP/certificate.pfx" >>"$GITHUB_ENV"
      - run: packaging/build
        env:
          APPLE_API_KEY_ID: ${{ secrets.APPLE_API_KEY_ID }}
          APPLE_API_ISSUER: ${{ secrets.APPLE_API_ISSUER }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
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
