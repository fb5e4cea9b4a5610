name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ubuntu:
    # Its image has Chrome, which is not confined, and AppArmor's limit on user namespaces.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - name: Run every check
        run: .ci/run

  windows:
    # Its image has both browsers.
    runs-on: windows-2025
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal --component clippy && rustup default 1.95
      - name: Lint
        run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - name: Test, with the browser that the node finds
        run: cargo test --locked --workspace --no-fail-fast
      - name: Test with Edge
        run: cargo test --locked --workspace --test portable
        env:
          CHROME: C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe
