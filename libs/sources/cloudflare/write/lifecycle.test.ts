import { describe, expect, test } from 'vitest';
import { failure } from '#demo';
import { useCloudflareWriter } from '#test/cloudflare/writer';
import { changes } from '../catalog/index.ts';
import { createWriter } from './index.ts';

const start = useCloudflareWriter();

const com = ({ account }) => account.zone('example.com');
const recordPath = (demo, name) => `Z/dns_records/${com(demo).records.find((one) => one.name === name).id}`;
const phasePath = (phase) => `Z/rulesets/phases/http_request_${phase}/entrypoint/rules`;
function rulePath(demo, description) {
  const isIt = (rule) => rule.description === description;
  const { id, rules } = com(demo).rulesets.find((ruleset) => ruleset.rules.some(isIt));
  return `Z/rulesets/${id}/rules/${rules.find(isIt).id}`;
}

const record = { type: 'A', name: 'new.example.com', content: '192.0.2.1' };
const bypass = { description: 'new', expression: 'http.request.uri.path eq "/a"', action_parameters: { cache: false } };
const block = { description: 'new', expression: 'ip.src eq 192.0.2.1', action: 'block' };
const DOMAINS = 'A/r2/buckets/media-assets/domains/custom';
const rewrite = (name, rule) => (demo) => ['PATCH', rulePath(demo, name), rule];

/** `call` is the change, `drift` someone else's before it and `tamper` someone else's after it. */
const CASES = [
  {
    action: 'r2:createBucket',
    call: () => ['POST', 'A/r2/buckets', { name: 'fresh', locationHint: 'weur' }],
    drift: () => ['POST', 'A/r2/buckets', { name: 'fresh' }],
    tamper: (demo) => [
      'POST',
      'A/r2/buckets/fresh/domains/custom',
      { domain: 'x.example.com', zoneId: com(demo).id, enabled: true },
    ],
  },
  {
    action: 'r2:setCustomDomain',
    call: () => ['POST', DOMAINS, { domain: 'cdn.example.com' }],
    drift: () => ['DELETE', `${DOMAINS}/media.example.com`],
    tamper: () => ['PUT', `${DOMAINS}/cdn.example.com`, { minTLS: '1.3' }],
  },
  {
    action: 'r2:setCustomDomain',
    call: () => ['PUT', `${DOMAINS}/media.example.com`, { enabled: false }],
    drift: () => ['PUT', `${DOMAINS}/media.example.com`, { minTLS: '1.3' }],
    tamper: () => ['PUT', `${DOMAINS}/media.example.com`, { minTLS: '1.3' }],
    unstamped: true,
  },
  {
    action: 'dns:createRecord',
    call: () => ['POST', 'Z/dns_records', record],
    drift: () => ['POST', 'Z/dns_records', { ...record, content: '192.0.2.2' }],
    tamper: (demo) => ['PATCH', recordPath(demo, record.name), { ttl: 300 }],
  },
  {
    action: 'dns:updateRecord',
    call: (demo) => ['PATCH', recordPath(demo, 'api.example.com'), { proxied: false, ttl: 120, comment: 'direct' }],
    drift: (demo) => ['PATCH', recordPath(demo, 'api.example.com'), { content: '192.0.2.2' }],
    tamper: (demo) => ['PATCH', recordPath(demo, 'api.example.com'), { content: '192.0.2.2' }],
  },
  {
    action: 'cache:updateRules',
    call: () => ['POST', phasePath('cache_settings'), { ...bypass, position: { index: 1 } }],
    drift: rewrite('images', { ...bypass, action: 'set_cache_settings', enabled: false }),
    tamper: rewrite('new', { ...bypass, action: 'set_cache_settings', enabled: false }),
  },
  {
    action: 'cache:updateRules',
    call: rewrite('images', { action_parameters: { edge_ttl: { default: 60 } } }),
    drift: rewrite('images', { ...bypass, action: 'set_cache_settings' }),
    tamper: rewrite('images', { ...bypass, action: 'set_cache_settings' }),
  },
  {
    action: 'rules:updateRedirects',
    call: rewrite('old-blog', { action_parameters: { from_value: { status_code: 302 } } }),
    drift: (demo) => ['DELETE', rulePath(demo, 'old-blog')],
    tamper: (demo) => ['DELETE', rulePath(demo, 'old-blog')],
  },
  {
    action: 'waf:updateRules',
    call: () => ['POST', phasePath('firewall_custom'), block],
    drift: rewrite('challenge-login', block),
    tamper: rewrite('new', { ...block, action: 'log' }),
  },
  {
    action: 'ssl:setMode',
    call: () => ['PATCH', 'Z/settings/ssl', { value: 'Off' }],
    drift: () => ['PATCH', 'Z/settings/ssl', { value: 'flexible' }],
    tamper: () => ['PATCH', 'Z/settings/ssl', { value: 'flexible' }],
  },
  {
    action: 'zone:setSetting',
    call: () => ['PATCH', 'Z/settings/min_tls_version', { value: 1.3 }],
    drift: () => ['PATCH', 'Z/settings/min_tls_version', { value: '1.0' }],
    tamper: () => ['PATCH', 'Z/settings/min_tls_version', { value: '1.0' }],
  },
  {
    action: 'zone:underAttack',
    call: () => ['PATCH', 'Z/settings/security_level', { value: 'under_attack' }],
    drift: () => ['PATCH', 'Z/settings/security_level', { value: 'low' }],
    tamper: () => ['PATCH', 'Z/settings/security_level', { value: 'low' }],
  },
];
const NEW_ZONE = {
  action: 'zone:create',
  call: (demo) => ['POST', '/zones', { name: 'Fresh.Example.', account: { id: demo.accountId } }],
  drift: (demo) => ['POST', '/zones', { name: 'fresh.example', account: { id: demo.accountId } }],
};
const PURGE = {
  action: 'cache:purgeUrls',
  call: () => ['POST', 'Z/purge_cache', { files: ['https://example.com/a'] }],
};
const PURGE_SCOPED = { action: 'cache:purgeScoped', call: () => ['POST', 'Z/purge_cache', { tags: ['product-1'] }] };

const STAMPS = new Set(['modified_on', 'last_updated', 'version', 'ciphers']);
function contents(demo) {
  const { records, rulesets, settings } = com(demo);
  const all = { records, rulesets, settings, buckets: demo.account.buckets };
  return JSON.parse(JSON.stringify(all, (key, value) => (STAMPS.has(key) ? undefined : value)));
}

/** Loses the answer to the next write, which takes effect or does not. */
function loseAnswer(demo, takesEffect) {
  const remove = demo.intercept(async ({ token }, proceed) => {
    if (token !== 'write') return undefined;
    remove();
    if (takesEffect) await proceed();
    return takesEffect ? 'drop' : failure(504, 0, 'Gateway timeout');
  });
}

test('every action has a case', () => {
  const tested = new Set([...CASES, NEW_ZONE, PURGE, PURGE_SCOPED].map(({ action }) => action));
  // These have no route of their own, or no third state to drift to. `procedures/mitigations/` tests them.
  for (const name of ['waf:block', 'waf:rateLimit', 'zone:developmentMode']) tested.add(name);
  expect(tested).toEqual(new Set(changes.actions.map(({ name }) => name)));
});

describe.each([...CASES, NEW_ZONE, PURGE, PURGE_SCOPED])('$action %#', ({ action, call }) => {
  test('is planned with no write, sent once as shown, and answers as predicted', async () => {
    const { demo, program, apply, writes } = await start();
    const { step, prediction } = await program().request(...call(demo));
    expect(step.action).toBe(action);
    expect(changes.actions.find(({ name }) => name === action).args.parse(step.args)).toEqual(step.args);
    expect(writes()).toEqual([]);

    const { previews, responses } = await apply(step);
    expect(writes()).toMatchObject([{ token: 'write' }]);
    expect(demo.requests.filter(({ token }) => token === 'write')).toHaveLength(1);
    expect(previews[0].after).toMatchObject(writes()[0].body);
    expect(responses[0]).toMatchObject({ ...prediction, result: Object.values(prediction.result)[0] });
  });
});

describe.each([...CASES, NEW_ZONE])('$action %#', ({ call, drift }) => {
  test('is read back after an unclear send, and is then in place', async () => {
    const { demo, step, inspect, operation } = await start();
    const planned = await step(...call(demo));
    const inspection = await inspect(planned);
    for (const takesEffect of [false, true]) {
      loseAnswer(demo, takesEffect);
      const sentAt = Date.now();
      expect(await operation(planned).send(inspection)).toMatchObject({ kind: 'unclear' });
      const found = await operation(planned).readBack(inspection, sentAt);
      expect(found.response?.success ?? found).toBe(takesEffect || 'absent');
    }
    const { preview, inPlace } = await inspect(planned);
    expect(inPlace).toMatchObject({ response: { success: true } });
    expect(preview.after).toEqual(preview.before);
  });

  test("is not shown the same after someone else's change", async () => {
    const { demo, step, inspect, meddle } = await start();
    const planned = await step(...call(demo));
    const { preview } = await inspect(planned);
    await meddle(...drift(demo));
    expect(
      await inspect(planned).then(
        (now) => now.preview,
        ({ code }) => code,
      ),
    ).not.toEqual(preview);
  });
});

describe.each(CASES)('the undo of $action %#', ({ call, tamper, unstamped = false }) => {
  test('leaves everything as it was, and is then in place', async () => {
    const { demo, step, apply, inspect } = await start();
    const before = contents(demo);
    const { undo } = await apply(await step(...call(demo)));
    expect(contents(demo)).not.toEqual(before);
    await apply(...undo);
    expect(contents(demo)).toEqual(before);
    expect(await inspect(undo[0])).toHaveProperty('inPlace');
  });

  test("is refused after someone else's change", async () => {
    const { demo, step, apply, inspect, meddle } = await start();
    const { undo } = await apply(await step(...call(demo)));
    await meddle(...tamper(demo));
    await expect(inspect(undo[0])).rejects.toThrow('left alone');
  });

  test('is read back after an unclear send', async () => {
    const { demo, step, apply, inspect, operation } = await start();
    const [undo] = (await apply(await step(...call(demo)))).undo;
    const inspection = await inspect(undo);
    for (const takesEffect of [false, true]) {
      loseAnswer(demo, takesEffect);
      await operation(undo).send(inspection);
      const found = await operation(undo).readBack(inspection, Date.now());
      expect(found.response?.success ?? found).toBe(takesEffect || 'absent');
    }
  });

  test("takes what was read back only if it dates from the send's window", async () => {
    const { demo, step, inspect, operation, undoOf } = await start();
    const planned = await step(...call(demo));
    const inspection = await inspect(planned);
    await operation(planned).send(inspection);
    const undoAfter = async (sentAt) => {
      const undo = undoOf(planned, inspection, await operation(planned).readBack(inspection, sentAt));
      return inspect(undo).then(
        () => 'ours',
        ({ code }) => code,
      );
    };
    expect(await undoAfter(Date.now())).toBe(unstamped ? 'undo_not_ours' : 'ours');
    expect(await undoAfter(Date.now() - 60_000)).toBe('undo_not_ours');
    expect(await undoAfter(Date.now() + 60_000)).toBe('undo_not_ours');
  });
});

test.each([NEW_ZONE, PURGE, PURGE_SCOPED])('$action says that it cannot be undone, and cannot', async ({ call }) => {
  const { demo, step, apply, inspect } = await start();
  const { previews, undo } = await apply(await step(...call(demo)));
  expect(previews[0].irreversible).toBeDefined();
  await expect(inspect(undo[0])).rejects.toMatchObject({ code: 'undo_impossible' });
});

test('reading cannot tell whether a purge happened', async () => {
  const { step, inspect, operation } = await start();
  const planned = await step(...PURGE.call());
  expect(await operation(planned).readBack(await inspect(planned), Date.now())).toBe('unknown');
});

test.each([
  [failure(429, 971, 'Please wait'), 'throttled'],
  [failure(403, 10_000, 'Authentication error'), 'rejected'],
  [failure(409, 1, 'Conflict'), 'rejected'],
  [failure(200, 1004, 'DNS Validation Error'), 'rejected'],
  [failure(408, 1, 'Timeout'), 'unclear'],
  [failure(500, 10_000, 'Authentication error'), 'unclear'],
  [{ status: 200, body: '<html>' }, 'unclear'],
  [{ status: 307, headers: { location: '/' } }, 'unclear'],
  ['drop', 'unclear'],
])('the answer %j is %s, and never retried', async (outcome, kind) => {
  const { demo, step, inspect, operation, writes } = await start();
  const planned = await step('POST', 'Z/dns_records', record);
  demo.intercept(({ token }) => (token === 'write' ? outcome : undefined));
  expect(await operation(planned).send(await inspect(planned))).toMatchObject({ kind });
  expect(writes()).toHaveLength(1);
});

test('an oversized answer leaves a small receipt that can be undone', async () => {
  const { demo, step, apply } = await start();
  demo.intercept(async ({ method }, proceed) => {
    const reply = await proceed();
    if (method === 'POST') reply.body.result.padding = 'x'.repeat(1_100_000);
  });
  const { undo, responses } = await apply(await step('POST', 'Z/dns_records', record));
  expect(JSON.stringify([undo, responses]).length).toBeLessThan(5_000);
  expect(responses[0].result).toMatchObject(record);
  await apply(...undo);
  expect(com(demo).records.map(({ name }) => name)).not.toContain(record.name);
});

test('a write token must not be any read token, and without one an instance is read-only', async () => {
  const { options, step } = await start();
  const [{ variables }] = options.instances;
  const other = (token) => ({ name: 'eu', variables: { CLOUDFLARE_READ_TOKEN: token } });
  const writerWith = (token) => createWriter({ ...options, instances: [...options.instances, other(token)] });
  expect(() => writerWith(` ${variables.CLOUDFLARE_WRITE_TOKEN}`)).toThrow('is the same as');
  expect(writerWith('another').writable).toEqual(['default']);
  const planned = { ...(await step(...PURGE.call())), instance: 'eu' };
  expect(() => writerWith('another').change(planned, undefined)).toThrow('read-only');
});
