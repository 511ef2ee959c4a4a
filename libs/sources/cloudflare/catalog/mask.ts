/** What stands in place of a secret in all that is read from Cloudflare. It must never be written back. */
export const MASK = '[hidden]';
