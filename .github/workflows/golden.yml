# Holds Linux, macOS and Windows to the one set of golden hashes, and has each open the stored files.
# It has not yet been run. The other checks are in .ci/run.
name: Golden hashes

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  golden:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal --no-self-update
      - run: >
          cargo +1.95.0 test --release --locked -p isostep-scene -p isostep
          --test golden --test float_environment --test stored -- --show-output
