# SPDX-License-Identifier: MIT
name: kvmpress
description: Check a kernel's patches for their effect on the aging and eviction of KVM guest memory
inputs:
  source:
    description: The kernel's checkout. For a pull request it is the workspace.
    required: false
    default: ''
  range:
    description: The commits to test, as in HEAD~3..HEAD. For a pull request they are its own.
    required: false
    default: ''
  kernel:
    description: >-
      In place of a source, a build tree, an image, a .deb or apt:VERSION, to stress in the lab. With
      neither, the ci scenario runs on the runner's own kernel, which tests no patch.
    required: false
    default: ''
  base:
    description: >-
      The kernel before the change, given as kernel is. The job then also fails if aging, eviction
      or a fault takes more instructions than on that one.
    required: false
    default: ''
  fail-if-worse:
    description: By how many percent a cost or the refaults must rise to fail the job
    required: false
    default: '3'
  kvm:
    description: With true, the checks run under the runner's KVM. The comparisons stay emulated.
    required: false
    default: 'false'
  mirror:
    description: >-
      A Debian mirror's address, for Debian's kernels and QEMU, and for other architectures. Without
      it, the guests get a kernel of the runner's distribution.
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
  artifact:
    description: A name under which to upload that folder, whatever the verdict
    required: false
    default: ''
runs:
  using: composite
  steps:
    - id: keep
      shell: bash
      env:
        KVMPRESS_MIRROR: ${{ inputs.mirror }}
        JOB: ${{ github.job }} ${{ inputs.source }} ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/host-scripts/ci-cache" "$JOB" >>"$GITHUB_OUTPUT"'
    - uses: actions/cache@v4
      with:
        key: ${{ steps.keep.outputs.key }}
        path: |
          ${{ steps.keep.outputs.build }}
          ${{ steps.keep.outputs.cache }}/emulators
          ${{ steps.keep.outputs.cache }}/foreign
          ${{ steps.keep.outputs.cache }}/images
          ${{ steps.keep.outputs.cache }}/kernels
    # An entry never changes, so each commit gets one, and starts from the newest before it.
    - id: builds
      if: inputs.kernel == ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.keep.outputs.builds-key }}-${{ github.sha }}
        restore-keys: ${{ steps.keep.outputs.builds-key }}-
        path: ${{ steps.keep.outputs.cache }}/builds
    # Only root may use it there. A runner of your own is left as it is.
    - if: inputs.kvm == 'true' && runner.environment == 'github-hosted'
      shell: bash
      run: '[[ ! -e /dev/kvm ]] || sudo chmod a+rw /dev/kvm'
    - id: gate
      shell: bash
      env:
        KVMPRESS_MIRROR: ${{ inputs.mirror }}
        CACHE: ${{ steps.keep.outputs.cache }}
        SOURCE: ${{ inputs.source }}
        RANGE: ${{ inputs.range }}
        KERNEL: ${{ inputs.kernel }}
        BASE: ${{ inputs.base }}
        PERCENT: ${{ inputs.fail-if-worse }}
        KVM: ${{ inputs.kvm }}
        ARGUMENTS: ${{ inputs.arguments }}
        OUTPUT: ${{ inputs.output }}
      run: |
        flags=(--source "$SOURCE" --range "$RANGE" --base "$BASE" --fail-if-worse "$PERCENT")
        case ${KVM,,} in
        true) flags+=(--kvm) ;;
        false | '') ;;
        *) echo "the input kvm must be true or false" >&2 && exit 2 ;;
        esac
        read -rd '' -a arguments <<<"$ARGUMENTS" || true
        trap '! compgen -G "$CACHE/builds/kernel-*" >/dev/null || echo built=true >>"$GITHUB_OUTPUT"' EXIT
        "$GITHUB_ACTION_PATH/host-scripts/ci-job" "${flags[@]}" "$OUTPUT" "$KERNEL" "${arguments[@]}"
    # The next push mends a failure, and needs the same base.
    - if: >-
        !cancelled() && inputs.kernel == '' && steps.gate.outputs.built &&
        steps.builds.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.builds.outputs.cache-primary-key }}
        path: ${{ steps.keep.outputs.cache }}/builds
    - if: always() && inputs.artifact != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.output }}
