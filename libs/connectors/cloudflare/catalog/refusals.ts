import { OpsError } from '#libs/errors';

const REFUSALS = new Set([
  'cloudflare_token',
  'cloudflare_denied',
  'cloudflare_not_found',
  'cloudflare_plan',
  'cloudflare_rejected',
]);

/** Cloudflare answered, and would give the same answer again. A time-out or a spent quota is no refusal. */
export function isRefusal(error: unknown): error is OpsError {
  return error instanceof OpsError && REFUSALS.has(error.code);
}
