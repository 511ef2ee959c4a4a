import { expect, test } from 'vitest';
import { openEnvelope } from './envelope.ts';

function failureOf(status, code, message) {
  try {
    return openEnvelope({ status, body: { errors: [{ code, message }] } }, 'DNS Read');
  } catch (error) {
    return error;
  }
}

test.each([
  [403, 10_042, 'Please enable R2 through the Cloudflare Dashboard.', 'cloudflare_not_enabled'],
  [403, 9999, 'access.api.error.not_enabled: Access is not enabled.', 'cloudflare_not_enabled'],
  [403, 9109, 'Cannot use the access token from location: 203.0.113.9', 'cloudflare_token_location'],
  [401, 1000, 'Cannot use the access token from location: 2001:db8::9', 'cloudflare_token_location'],
  [400, 1011, 'Page Rules endpoint does not support account owned tokens.', 'cloudflare_token_owner'],
  [401, undefined, 'Unauthorized', 'cloudflare_token'],
  [410, 10_015, 'This API has been deprecated', 'cloudflare_retired'],
  [429, undefined, 'query consumed excessive resources', 'cloudflare_too_complex'],
  [200, undefined, "zone 'a' does not have access to the field 'clientasn' from the path", 'cloudflare_plan'],
])('%d, %s, "%s" is not put down to a missing permission', (status, code, message, expected) => {
  const { code: found, phrase } = failureOf(status, code, message);
  expect(found).toBe(expected);
  expect(phrase.en).toContain(message);
  expect(phrase.en + phrase.ko).not.toContain('DNS Read');
  expect(phrase.ko).not.toContain(message);
});

test.each([401, 403])('a missing permission is named, as %d', (status) => {
  const { code, phrase } = failureOf(status, 10_000, 'Authentication error');
  expect([code, phrase.ko]).toEqual(['cloudflare_denied', expect.stringMatching(/DNS Read.*10000/)]);
});

test('a refusal that only Cloudflare can explain keeps its words in Korean too', () => {
  expect(failureOf(400, 9021, 'TTL must be between 60 and 86400').phrase.ko).toContain('TTL must be');
});
