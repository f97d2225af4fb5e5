# kvmpress's own tests: tests/run on each push, and tests/run --full each week. A job may take six
# hours, so --full comes in parts.
name: tests
on:
  push:
  pull_request:
  schedule:
    - cron: 0 2 * * 6
  workflow_dispatch:
permissions:
  contents: read
jobs:
  usual:
    if: github.event_name == 'push' || github.event_name == 'pull_request'
    uses: ./.github/workflows/run-tests.yml
  full:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        part: [1, 2, 3, 4, 5, 6]
    uses: ./.github/workflows/run-tests.yml
    with:
      arguments: --full --part ${{ matrix.part }}/6
