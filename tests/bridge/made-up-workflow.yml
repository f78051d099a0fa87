on:
  workflow_dispatch:
    inputs:
      key: { required: true }
      channel_id: { required: true }
      thread_ts: { required: true }
