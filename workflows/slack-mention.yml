# The bridge starts this when someone mentions the app, or follows up in such a thread.
name: Slack mention
run-name: onrecord ${{ inputs.key || github.event.client_payload.key }}

on:
  workflow_dispatch:
    inputs:
      key:
        description: The message, such as slack-mention:C0123ABCD:1780329600.000100
        required: true
      channel_id:
        description: The message's channel
        required: true
      thread_ts:
        description: The ts of the first message in its thread
        required: true
      channel_repository:
        description: Where that channel's requests go, if not here
  repository_dispatch:
    types: [slack_mention]

permissions: {}

# One thread, one turn at a time. A turn answers all that is waiting in its thread.
concurrency:
  group: onrecord-conversation-${{ inputs.channel_id || github.event.client_payload.channel_id }}-${{ inputs.thread_ts || github.event.client_payload.thread_ts }}
  cancel-in-progress: false

jobs:
  gather:
    name: Read the thread
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read # the settings and onrecord itself
      issues: read # what is on the record already
      pull-requests: read # a task's pull request
    outputs:
      engine: ${{ steps.gather.outputs.engine }}
      sandbox: ${{ steps.gather.outputs.sandbox }}
      turn: ${{ steps.gather.outputs.turn }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          sparse-checkout: /.github/
          sparse-checkout-cone-mode: false
      - id: gather
        uses: ./.github/onrecord/actions/gather
        with:
          slack-bot-token: ${{ secrets.SLACK_BOT_TOKEN }}
          github-app-key: ${{ secrets.ONRECORD_GITHUB_APP_PRIVATE_KEY }}
          handoff-key: ${{ secrets.ONRECORD_HANDOFF_KEY }}
          variables: ${{ toJSON(vars) }}
      # The bridge looks for this name, and delivers the trigger again later.
      - name: Postponed for at least ${{ steps.gather.outputs.retry-after }} s ${{ steps.gather.outputs.until }}
        if: failure() && steps.gather.outputs.retry-after != ''
        run: exit 1

  # The only job that runs a model. Give it no Slack token and no write permission.
  propose:
    name: Run the agent
    needs: gather
    if: needs.gather.outputs.engine != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read # the code and its history
      issues: read # for the agent's tools
      pull-requests: read # for the agent's tools
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: ./.github/onrecord/actions/propose
        with:
          engine: ${{ needs.gather.outputs.engine }}
          sandbox: ${{ needs.gather.outputs.sandbox }}
          handoff-key: ${{ secrets.ONRECORD_HANDOFF_KEY }}
          model-api-key: ${{ secrets.ONRECORD_MODEL_API_KEY }}
          brave-api-key: ${{ secrets.ONRECORD_BRAVE_API_KEY }}
          mcp-tokens: ${{ secrets.ONRECORD_MCP_TOKENS }}
          variables: ${{ toJSON(vars) }}

  publish:
    name: Check and write
    needs: [gather, propose]
    # Also after a failure or a cancellation, to clear the status.
    if: always()
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      actions: write # start the run that queues a reminder, or that joins two issues
      contents: read # the settings, the templates and onrecord itself. ONRECORD_CODE_USER_IDS needs write
      issues: write # the record
      pull-requests: write # comments, labels, and a task's draft
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          sparse-checkout: /.github/
          sparse-checkout-cone-mode: false
      - id: onrecord
        uses: ./.github/onrecord/actions/run
        env:
          ONRECORD_MCP_TOKENS: ${{ secrets.ONRECORD_MCP_TOKENS }} # for watches on Linear
          ONRECORD_WATCH_TOKEN: ${{ secrets.ONRECORD_WATCH_TOKEN }}
        with:
          proposed: ${{ needs.propose.result == 'success' }}
          turn: ${{ needs.gather.outputs.turn }}
          continues: true
          slack-bot-token: ${{ secrets.SLACK_BOT_TOKEN }}
          github-app-key: ${{ secrets.ONRECORD_GITHUB_APP_PRIVATE_KEY }}
          handoff-key: ${{ secrets.ONRECORD_HANDOFF_KEY }}
          variables: ${{ toJSON(vars) }}
      # The bridge looks for this name, and starts the next run at once.
      - name: Another request is waiting
        if: ${{ !cancelled() && steps.onrecord.outputs.more == 'true' }}
        run: exit 0
      # The bridge looks for this name, and delivers the trigger again later.
      - name: Postponed for at least ${{ steps.onrecord.outputs.retry-after }} s ${{ steps.onrecord.outputs.until }}
        if: failure() && steps.onrecord.outputs.retry-after != ''
        run: exit 1
      # The bridge looks for this name, and then does not deliver the trigger again.
      - name: The gate refused an output
        if: failure() && steps.onrecord.outputs.refused == 'true'
        run: exit 1
