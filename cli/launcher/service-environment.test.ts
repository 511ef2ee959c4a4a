import { expect, test } from 'vitest';
import { Policy } from '#libs/config';
import { SERVICES } from '#libs/runtime';
import { environmentFor } from './service-environment.ts';

const SECRET = 'the-secret-of-this-test';
const policy = Policy.parse({ instances: { cloudflare: ['media'] } });

const HOLDERS = {
  OPSGATE_SECRET: [],
  AWS_SECRET_ACCESS_KEY: [],
  OPSGATE_ADMIN_KEY: ['ingest'],
  SLACK_BOT_TOKEN: ['ingest'],
  LLM_API_KEY: ['classifier', 'query'],
  SQL_URL: ['query'],
  CLOUDFLARE_READ_TOKEN: ['query', 'approval'],
  CLOUDFLARE_WRITE_TOKEN: ['approval'],
  CLOUDFLARE_WRITE_TOKEN_MEDIA: ['approval'],
  GITHUB_WRITE_TOKEN: ['approval'],
  AUDIT_DATABASE_URL: ['audit'],
};
const env = Object.fromEntries(Object.keys(HOLDERS).map((name) => [name, `value of ${name}`]));
const holdersOf = (name) => SERVICES.filter((service) => name in environmentFor(service, env, SECRET, policy));

test.each(Object.entries(HOLDERS))('%s goes to %j alone', (name, holders) => {
  expect(holdersOf(name)).toEqual(holders);
});

test.each([
  ['SIGNING', 'ingest'],
  ['PLANS', 'approval'],
  ['CHAIN', 'audit'],
])('the %s key goes to %s alone', (purpose, holder) => {
  expect(holdersOf(`OPSGATE_KEY_${purpose}`)).toEqual([holder]);
});

test("no two services share an own key, so none can guess the ids of another's events", () => {
  const keys = SERVICES.map((service) => environmentFor(service, env, SECRET, policy).OPSGATE_KEY_OWN);
  expect(new Set(keys).size).toBe(SERVICES.length);
});
