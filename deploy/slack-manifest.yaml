# Paste at https://api.slack.com/apps under "Create New App", "From a manifest". See docs/guides/slack.md.
display_information:
  name: opsgate
  description: Ask your infrastructure a question, in Korean or English.
features:
  bot_user:
    display_name: opsgate
    always_online: true
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read # Questions in channels.
      - channels:history # Follow-ups, and the alert that began a thread.
      - groups:history # The same in private channels.
      - im:history # Direct messages.
      - mpim:history # Group messages, where Slack may send no app_mention.
      - channels:read # Whether a card's channel is shared with another organization.
      - groups:read # The same for private channels.
      - mpim:read # The same for group messages.
      - chat:write # Replies.
      - files:read # A zone file or CSV file that someone asks to import.
      - files:write # Full lists as CSV, and long plans.
      - users:read # Whether the asker is a full member, their name and their time zone.
      - usergroups:read # User groups named in opsgate.yaml.
settings:
  # For signed HTTP, set this to false and add request_url: https://<host>/slack/events
  # to both event_subscriptions and interactivity.
  socket_mode_enabled: true
  event_subscriptions:
    bot_events:
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - message.mpim
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
