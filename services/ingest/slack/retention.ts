/** How long Redis remembers a message or thread. Slack can redeliver an event for a day; threads live longer. */
export const RETENTION_SECONDS = 7 * 24 * 60 * 60;

/** A post is remembered past ten rounds of a day each and the seven days of undo that follow. */
export const POST_RETENTION_SECONDS = 30 * 24 * 60 * 60;
