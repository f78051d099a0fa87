# Any workflow that passes an agent's output to the gate.
name: Publish
on: workflow_dispatch
permissions: {}
jobs:
  publish:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      issues: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/onrecord/actions/publish
        with:
          file: agent_output.json
          slack-bot-token: ${{ secrets.SLACK_BOT_TOKEN }}
          variables: ${{ toJSON(vars) }}
