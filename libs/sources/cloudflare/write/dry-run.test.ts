import { expect, test } from 'vitest';
import { failure } from '#demo';
import { useCloudflareWriter } from '#test/cloudflare/writer';
import { dryRunOf } from './dry-run.ts';

const start = useCloudflareWriter();

const rulesOf = (zone) => `Z(${zone})/rulesets/phases/http_request_cache_settings/entrypoint/rules`;
const bypass = (expression) => ({ expression, action_parameters: { cache: false } });

async function open() {
  const opened = await start();
  const rehearse = async (step, earlier?) => opened.operation(step).rehearse(await opened.inspect(step, earlier));
  return {
    ...opened,
    rehearse,
    firstRule: opened.demo.account.zone('example.org').rulesets.find(({ phase }) => phase.includes('cache')).rules[0],
  };
}

test('a first rule, a further one, an edit and an undo each have a dry run, which changes nothing', async () => {
  const { demo, step, apply, rehearse, firstRule } = await open();
  const { undo } = await apply(await step('POST', rulesOf('example.org'), bypass('ssl')));
  const first = await step('POST', rulesOf('example.net'), bypass('true'));
  const further = await step('POST', rulesOf('example.org'), bypass('true'));
  const last = await step('POST', rulesOf('example.org'), { ...bypass('not ssl'), position: { index: 7 } });
  const edit = await step('PATCH', `${rulesOf('example.org')}/${firstRule.id}`, { enabled: false });
  const rulesets = () => JSON.stringify(['example.net', 'example.org'].map((name) => demo.account.zone(name).rulesets));
  const before = rulesets();
  demo.requests.length = 0;

  for (const one of [first, further, edit, undo[0]]) await rehearse(one);
  await rehearse(last, [further]);
  expect(rulesets()).toBe(before);
  expect(demo.requests.filter(({ method }) => method !== 'GET')).toMatchObject(
    ['POST', 'POST', 'PATCH', 'DELETE', 'POST'].map((method) => ({ method, query: { dry_run: 'true' }, status: 200 })),
  );
});

test.each([
  '/zones',
  '/zones/a/dns_records',
  '/zones/a/purge_cache',
  '/zones/a/settings/ssl',
  '/accounts/a/r2/buckets/rulesets',
  '/zones/a/rulesets/../dns_records',
  '/zones/a/rulesets/b/rules/c?d=',
])('%s has no dry run', (path) => {
  expect(dryRunOf({ method: 'post', path })).toBeUndefined();
});

test.each([
  ['http.host matches "a.*"', 'needs a Business plan'],
  ['path eq "/a"', 'unknown identifier path'],
])("%s is refused in Cloudflare's words", async (expression, words) => {
  const { step, rehearse } = await open();
  await expect(rehearse(await step('POST', rulesOf('example.org'), bypass(expression)))).rejects.toMatchObject({
    failure: 'refused',
    message: expect.stringContaining(words),
  });
});

test.each([
  [failure(403, 10_000, 'Authentication error'), /would fail.*Cache Settings Write/],
  [failure(400, 20_127, 'cannot parse http.request.headers["x-auth"][0] eq "s3cr3t"'), /eq "\[hidden\]"/],
  [failure(503, 0, 'Unavailable'), /^Cloudflare gave no usable answer/],
  [{ status: 200, body: { success: true, result: { id: 'a' } } }, /as if it had made the change/],
])('the answer %j does not pass', async (reply, words) => {
  const { demo, step, rehearse } = await open();
  demo.intercept(({ query }) => (query.dry_run ? reply : undefined));
  await expect(rehearse(await step('POST', rulesOf('example.org'), bypass('true')))).rejects.toThrow(words);
});
