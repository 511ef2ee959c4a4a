export const HOUR_MS = 3_600_000;
/** Nothing is kept for longer than this. */
export const DAY_MS = 24 * HOUR_MS;
/** How long after a change its entry may appear in Cloudflare's audit log. */
export const LOG_LAG_MS = 15 * 60_000;

/** A check stops at this many audit entries, and then takes every zone to have changed. */
export const MAX_LOG_ENTRIES = 3_000;
/** The DNS records of a zone that has this many are not kept. It is one page of the list. */
export const MAX_RECORDS = 5_000;
/** The size of one reply, compressed and sealed. A larger one is not kept. */
export const MAX_REPLY_BYTES = 512_000;
/** The size of all kept replies. Redis evicts nothing, so the snapshot must leave room for plans and results. */
export const MAX_TOTAL_BYTES = 64_000_000;
