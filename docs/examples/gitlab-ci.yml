# An earlier job leaves the kernel's build tree in build/. KVMPRESS_URL is where kvmpress is cloned from.
kvmpress:
  image: debian:12
  script:
    - apt-get update && apt-get install -y ca-certificates git
    - git clone --depth 1 "$KVMPRESS_URL" /opt/kvmpress
    - /opt/kvmpress/host-scripts/ci-job kvmpress-result build
  artifacts:
    when: always
    paths: [kvmpress-result]
    reports:
      junit: kvmpress-result/junit.xml
