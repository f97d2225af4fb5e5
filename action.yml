# SPDX-License-Identifier: MIT
name: kvmpress
description: Stress a kernel's aging of KVM guest memory, or put the runner's own kernel under pressure
inputs:
  kernel:
    description: >-
      A build tree, an image, a .deb or apt:VERSION, to stress in the lab. Without it, the ci
      scenario runs on the runner's own kernel, which tests no patch.
    required: false
    default: ''
  base:
    description: >-
      The kernel before the change, given as kernel is. The job then also fails if aging, eviction
      or a fault takes more instructions than on that one.
    required: false
    default: ''
  fail-if-worse:
    description: By how many percent a cost must rise to fail the job
    required: false
    default: '3'
  mirror:
    description: >-
      A Debian mirror's address, for Debian's kernels and for other architectures. Without it, the
      guests get a kernel of the runner's distribution.
    required: false
    default: ''
  arguments:
    description: More arguments for kvmpress, parted by blanks
    required: false
    default: ''
  output:
    description: A new folder for the result, with junit.xml and summary.md
    required: false
    default: kvmpress-result
runs:
  using: composite
  steps:
    - id: keep
      shell: bash
      env:
        KVMPRESS_MIRROR: ${{ inputs.mirror }}
      run: '"$GITHUB_ACTION_PATH/host-scripts/ci-cache" >>"$GITHUB_OUTPUT"'
    - uses: actions/cache@v4
      with:
        key: ${{ steps.keep.outputs.key }}
        path: |
          ${{ steps.keep.outputs.build }}
          ${{ steps.keep.outputs.cache }}/images
          ${{ steps.keep.outputs.cache }}/kernels
    - shell: bash
      env:
        KVMPRESS_MIRROR: ${{ inputs.mirror }}
        KERNEL: ${{ inputs.kernel }}
        BASE: ${{ inputs.base }}
        PERCENT: ${{ inputs.fail-if-worse }}
        ARGUMENTS: ${{ inputs.arguments }}
        OUTPUT: ${{ inputs.output }}
      run: |
        read -rd '' -a arguments <<<"$ARGUMENTS" || true
        "$GITHUB_ACTION_PATH/host-scripts/ci-job" --base "$BASE" --fail-if-worse "$PERCENT" \
          "$OUTPUT" "$KERNEL" "${arguments[@]}"
