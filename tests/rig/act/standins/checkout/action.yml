name: Stand-in for actions/checkout
description: For a checkout with a ref. act does a plain one itself.
inputs:
  ref: {description: A branch or commit, default: ''}
  path: {description: Where to put it, default: .}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REF: ${{ inputs.ref }}
        TARGET: ${{ inputs.path }}
      run: |
        git init --quiet "$TARGET"
        git -C "$TARGET" fetch --quiet "$STANDIN_REPOSITORY" "${REF:-HEAD}"
        git -C "$TARGET" checkout --quiet --force FETCH_HEAD
