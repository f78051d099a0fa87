# Create the app at https://api.slack.com/apps > Create New App > From a manifest.
# Replace the host in request_url with your bridge's first.
display_information:
  name: onrecord
  description: React to a message, and it goes on the record in GitHub.
features:
  bot_user:
    display_name: onrecord
oauth_config:
  scopes:
    bot:
      - channels:history # read the message and its thread
      - channels:read # learn whether a channel is private, before copying from it
      - chat:write # reply with the link
      - reactions:read # hear of reactions
      - reactions:write # show receipt
      - users:read # show names, and tell members from guests and outsiders
      # - groups:history # for private channels
      # - groups:read # for private channels
      # - usergroups:read # for SLACK_ALLOWED_TRIGGER_USERGROUPS
      # - files:read # for ONRECORD_COPY_IMAGES
settings:
  event_subscriptions:
    request_url: https://bridge.example.com/slack/events
    bot_events:
      - reaction_added
      # - message.channels # for ONRECORD_SYNC_THREADS
      # - message.groups # the same, in private channels
  org_deploy_enabled: false
  socket_mode_enabled: false
  token_rotation_enabled: false
