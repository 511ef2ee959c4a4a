import { OpsError } from '#libs/base';

const REFUSALS = new Set([
  'cloudflare_token',
  'cloudflare_token_location',
  'cloudflare_token_owner',
  'cloudflare_denied',
  'cloudflare_not_enabled',
  'cloudflare_retired',
  'cloudflare_not_found',
  'cloudflare_plan',
  'cloudflare_rejected',
]);

/** Cloudflare answered, and would give the same answer again. A time-out or a spent quota is no refusal. */
export function isRefusal(error: unknown): error is OpsError {
  return error instanceof OpsError && REFUSALS.has(error.code);
}

/** A refusal of the token itself, which every other call would meet too. */
export function isTokenRefusal({ code }: OpsError): boolean {
  return code === 'cloudflare_token' || code === 'cloudflare_token_location';
}
