# Tells each open issue what Slack has said about it.
name: Slack context

on:
  schedule:
    - cron: "23 6 * * 1-5"
  workflow_dispatch:

permissions: {}

jobs:
  context:
    name: Comment on the issues that Slack names
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      actions: read # when this workflow last succeeded, so that a missed run loses nothing
      contents: read # the settings, the templates and onrecord itself
      issues: write # the comments
    concurrency:
      group: onrecord-context
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          sparse-checkout: /.github/
          sparse-checkout-cone-mode: false
      - uses: ./.github/onrecord/actions/run
        with:
          job: context
          slack-bot-token: ${{ secrets.SLACK_BOT_TOKEN }}
          variables: ${{ toJSON(vars) }}
