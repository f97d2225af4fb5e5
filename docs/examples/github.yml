# A workflow for a kernel's repository. It fails a pull request that breaks aging or eviction, or
# that makes them cost 3% more instructions or refaults. It needs no KVM, no secret and no
# permission to write, so it works for a pull request from a fork. Put in the owner of the kvmpress
# that you use.
name: kvmpress
on:
  pull_request:
    # Patches of which no line runs are never a pass.
    paths: [mm/**, virt/kvm/**, arch/x86/kvm/**, include/linux/mmu_notifier.h]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/kvmpress@main
        with:
          artifact: kvmpress
