name: Stand-in for actions/download-artifact
description: Copies one artifact of this run, by name. Fails if there is none, as the real action does.
inputs:
  name: {description: The artifact, required: true}
  path: {description: Where to put its files, default: .}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        TARGET: ${{ inputs.path }}
      run: |
        mkdir -p "$TARGET"
        cp -R "$STANDIN_ARTIFACTS/${NAME:?this stand-in needs a name}/." "$TARGET"
