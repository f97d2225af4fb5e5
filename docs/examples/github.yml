# A workflow for a kernel's repository. Set the two variables in its settings.
name: kvmpress
on: push
jobs:
  stress:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.KVMPRESS_REPOSITORY }}
          path: kvmpress
      - run: |
          sudo apt-get update && sudo apt-get install -y bc bison flex libelf-dev
          make O=build tinyconfig
          scripts/kconfig/merge_config.sh -O build build/.config kvmpress/kernel-configs/lab-x86_64.config
          make O=build -j"$(nproc)"
      - uses: ./kvmpress
        with:
          kernel: build
          mirror: ${{ vars.DEBIAN_MIRROR }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: kvmpress
          path: kvmpress-result
