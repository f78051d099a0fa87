# Uses each part of the act harness, and nothing of the product but its requirements.
on:
  workflow_dispatch:
    inputs:
      title: {required: true}
jobs:
  first:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/install
      - env:
          TITLE: ${{ inputs.title }}
          GITHUB_TOKEN: ${{ github.token }}
          SLACK_BOT_TOKEN: ${{ secrets.SLACK_BOT_TOKEN }}
          CHANNEL: ${{ vars.CHANNEL }}
        run: '"$RUNNER_TEMP/venv/bin/python" job.py'
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a
        with: {name: handoff, path: out}
  second:
    needs: first
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {ref: '${{ github.event.repository.default_branch }}'}
      - uses: actions/download-artifact@v8
        with: {name: handoff, path: in}
      - run: test -f job.py && cat in/run >>"$GITHUB_STEP_SUMMARY"
      - run: exit 1
