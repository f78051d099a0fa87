name: Stand-in for actions/upload-artifact
description: Copies files to a folder that the run's jobs share.
inputs:
  name: {description: The artifact, default: artifact}
  path: {description: 'Files, folders or globs, one a line', required: true}
  if-no-files-found: {description: 'warn, error or ignore', default: warn}
  overwrite: {description: Replace an artifact of this name, default: 'false'}
  include-hidden-files: {description: Take dot-files too, default: 'false'}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        PATTERNS: ${{ inputs.path }}
        IF_NONE: ${{ inputs.if-no-files-found }}
        OVERWRITE: ${{ inputs.overwrite }}
        HIDDEN: ${{ inputs.include-hidden-files }}
      run: '"$STANDIN_PYTHON" -I "$GITHUB_ACTION_PATH/upload.py"'
