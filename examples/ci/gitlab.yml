# Add to .gitlab-ci.yml, and set the CI/CD variable XIYOU_REPOSITORY to the address that you clone xiyou from.
xiyou-gate:
  image: node:22 # It has git and Python too.
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - git clone --depth 1 "$XIYOU_REPOSITORY" /opt/xiyou
    - (cd /opt/xiyou && npm ci --include=dev)
    # The gate runs your code, so install here what your code imports.
  script:
    # The target's commit is set only in a merged results pipeline, whose checkout already holds it.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - node /opt/xiyou/dist/cli.js gate --base "$base" --junit xiyou-junit.xml --markdown xiyou.md
  artifacts:
    when: always
    paths: [xiyou.md]
    reports:
      junit: xiyou-junit.xml
