# One call of tests/run.
name: run-tests
on:
  workflow_call:
    inputs:
      arguments:
        type: string
        default: ''
jobs:
  run:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # The tests use io_uring and ptrace, and make the disk of a lab with systemd.
      options: --privileged --init
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git
      - uses: actions/checkout@v4
      # tests/run gets actionlint with it.
      - uses: mamba-org/setup-micromamba@v2
      - shell: bash
        env:
          ARGUMENTS: ${{ inputs.arguments }}
        run: |
          git config --global --add safe.directory "$PWD"
          read -ra arguments <<<"$ARGUMENTS"
          tests/run "${arguments[@]}"
