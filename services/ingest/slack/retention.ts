/** How long Redis remembers a message, thread or post. Slack can redeliver an event for a day; threads live longer. */
export const RETENTION_SECONDS = 7 * 24 * 60 * 60;
