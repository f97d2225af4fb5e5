# A job for a kernel's repository. It fails a merge request that breaks aging or eviction, or that
# makes them cost 3% more instructions or refaults. A fork has none of the project's variables, so
# put the address of the kvmpress that you use into this file.
kvmpress:
  image: debian:13
  timeout: 2h
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      # Patches of which no line runs are never a pass.
      changes: [mm/**/*, virt/kvm/**/*, arch/x86/kvm/**/*, include/linux/mmu_notifier.h]
  variables:
    KVMPRESS_URL: https://example.org/OWNER/kvmpress.git
    # GitLab caches only what is in the checkout.
    XDG_CACHE_HOME: $CI_PROJECT_DIR/.cache
  cache:
    key: kvmpress-$CI_JOB_NAME_SLUG
    paths: [.cache/kvmpress]
    when: always
  script:
    - apt-get update && apt-get install -y ca-certificates git
    - git clone --depth 1 "$KVMPRESS_URL" /opt/kvmpress
    - /opt/kvmpress/host-scripts/ci-job kvmpress-result
  artifacts:
    when: always
    expose_as: kvmpress
    paths: [kvmpress-result/]
    reports:
      junit: kvmpress-result/junit.xml
      codequality: kvmpress-result/annotations-gitlab.json
