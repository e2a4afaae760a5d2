name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        debian: ["12", "13"]
    steps:
      - uses: actions/checkout@v4
      # The tests load BPF programs and look at their owners, so they need privilege and the host's pids.
      - name: .ci/run on a fresh Debian
        run: >
          docker run --rm --privileged --pid=host --cgroupns=host -v "$PWD:/source:ro" debian:${{ matrix.debian }}
          sh -c 'cp -R /source /bpfgauge && /bpfgauge/.ci/run'
