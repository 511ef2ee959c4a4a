import { expect, test } from 'vitest';
import { MASK } from '../../catalog/mask.ts';
import { maskSecrets } from './mask.ts';

const SECRET = 'hunter2-planted';

test.each([
  { deployment_configs: { production: { env_vars: { DB: { type: 'plain_text', value: SECRET }, GONE: null } } } },
  { build_config: { web_analytics_token: SECRET } },
  { header: { Authorization: [SECRET] } },
  { rules: [{ action_parameters: { headers: { 'X-Origin': { operation: 'set', value: SECRET } } } }] },
  { rules: [{ action_parameters: { headers: { 'X-Origin': { expression: `concat("${SECRET}", "a")` } } } }] },
  { rule_settings: { add_headers: { 'X-Tenant': [SECRET] } } },
  { saas_app: { client_secret: SECRET }, ssl: { custom_key: SECRET } },
  { expression: `not any(http.request.headers["x-api-key"][*] eq "${SECRET}")` },
  { expression: `http.request.cookies["session"][0] in {"a" "${SECRET}"}` },
  { expression: `is_timed_hmac_valid_v0("${SECRET}", http.request.uri, 60, http.request.timestamp.sec, 8)` },
  { rules: [{ description: `Let the monitor in (token=${SECRET})` }] },
  { description: `모니터링 허용, 비밀번호: ${SECRET}` },
  { type: 'A', comment: `api_key=${SECRET}` },
  { notes: `see https://ops:${SECRET}@status.example.com` },
  { newValue: JSON.stringify({ bindings: [{ type: 'secret_text', name: 'KEY', text: SECRET }] }) },
])('hides the secret in %j', (result) => {
  const masked = JSON.stringify(maskSecrets([result]));
  expect(masked).not.toContain(SECRET);
  expect(masked).toContain(MASK);
});

test.each([
  { type: 'TXT', content: 'token=abc', comment: null, tags: ['a'] },
  { header: { Host: ['origin.example.com'] } },
  { cache_key: { custom_key: { header: { include: ['accept'] } } } },
  { phase: 'http_response_headers_transform', rules: [{ headers: { 'X-Frame-Options': { value: 'DENY' } } }] },
  { expression: 'http.request.headers["accept"][0] eq "text/html"' },
  { description: 'Block requests without an API key or token header, from 203.0.113.7' },
  { description: 'Rate limit the password reset page' },
  { description: 'Challenge password spraying on /login' },
  { description: '비밀번호 찾기 페이지 보호' },
  { newValue: '{not json' },
])('keeps %j', (result) => {
  expect(maskSecrets(result)).toEqual(result);
});
