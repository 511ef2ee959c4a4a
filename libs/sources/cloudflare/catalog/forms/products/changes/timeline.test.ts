import { expect, test } from 'vitest';
import { failure } from '#demo';
import { AS_OF, HOUR, NOW, useDemoAccounts } from '#test/cloudflare/recipes';
import { testRun } from '#test/gate';

const start = useDemoAccounts();
const ago = (hours: number) => new Date(NOW - hours * HOUR).toISOString();
const window = { from: ago(6), to: AS_OF };
const zone = (name = 'example.com', ...hosts) => [{ name, hosts }];

async function open() {
  const started = await start();
  const { demo, othersFor } = started;
  async function changes(zones?, when = window) {
    const { run, evidence } = testRun({ asOf: AS_OF });
    demo.requests.length = 0;
    const timeline = await othersFor(run).changes({ window: when, zones });
    const deployed = timeline.entries.filter(({ kind }) => kind === 'deployment');
    return { ...timeline, deployed, names: deployed.map(({ target }) => target), complete: evidence().complete };
  }
  const worker = (name) => demo.account.workers.find((one) => one.name === name);
  await changes(zone());
  return { ...started, changes, worker };
}

test('a zone has only the deployments that serve it, in six calls among hundreds of Workers', async () => {
  const { changes, demo, worker } = await open();
  const gateway = worker('api-gateway');
  demo.account.workers.push(...Array.from({ length: 300 }, (_, index) => ({ ...gateway, name: `other-${index}` })));
  const [live, former] = gateway.deployments.map(({ versions }) => versions[0].version_id);

  const { deployed, unread } = await changes(zone());
  expect(deployed).toEqual([
    expect.objectContaining({
      actor: 'deploy@example.com',
      zone: 'example.com',
      hosts: ['api.example.com'],
      difference: expect.objectContaining({ en: `${former.slice(0, 8)} → ${live.slice(0, 8)} (Raise the timeout)` }),
      rollback: `CLOUDFLARE_ACCOUNT_ID=${demo.accountId} npx wrangler rollback ${former} --name api-gateway`,
    }),
  ]);
  expect([unread, demo.requests.length]).toEqual([[], 6]);
  expect((await changes(zone('example.com', 'www.example.com'))).names).toEqual([]);
  expect((await changes(zone('example.org'))).names).toEqual([]);

  worker('link-shortener').deployments[0].created_on = ago(1);
  const limited = await changes(zone());
  expect(limited).toMatchObject({ names: ['link-shortener'], complete: false });
  expect([limited.unread[0].en, demo.requests.length]).toEqual([expect.stringContaining('api-gateway'), 6]);
});

test('a rollback is given for a live deployment alone, past a gradual rollout, and never for an odd name', async () => {
  const { changes, demo, worker } = await open();
  const [live, rollout, stable] = worker('api-gateway').deployments;
  rollout.created_on = ago(4);
  rollout.versions = [live, stable].map(({ versions }) => ({ ...versions[0], percentage: 50 }));
  const [site] = demo.account.projects;
  site.deployments[0].latest_stage.ended_on = ago(4.5);

  const { deployed } = await changes();
  expect(deployed.map(({ at, rollback }) => [Date.parse(at), rollback])).toEqual([
    [NOW - 3 * HOUR, expect.stringContaining(`rollback ${stable.versions[0].version_id} `)],
    [NOW - 4 * HOUR, undefined],
    [NOW - 4.5 * HOUR, expect.stringMatching(`^curl .*/docs-site/deployments/${site.deployments[1].id}/rollback$`)],
  ]);

  stable.versions[0].version_id = '$(id)';
  expect((await changes(zone())).deployed[0]).not.toHaveProperty('rollback');
});

test('a rollback command is shown as code, and never in a sentence, a fact or a table', async () => {
  const { read } = await start();
  const [present, named] = [
    { field: 'rollback', op: 'set', values: [] },
    { field: 'target', op: 'contains', values: ['api-gateway'] },
  ];
  const ask = (...where) => read({ of: 'changes', scope: 'all', show: ['rollback'], where });
  const [one, several] = [await ask(present, named), await ask(named)];
  const [{ rollback }] = one.data.items;
  expect(one.answer).toMatchObject({
    headline: 'This command rolls back api-gateway. opsgate has not run it.',
    code: [rollback],
  });
  expect(several.answer.code).toEqual([`# api-gateway\n${rollback}`]);
  expect(several.answer.exported[0].rows[0]).toContain(rollback);
  for (const { answer } of [one, several])
    expect(JSON.stringify([answer.headline, answer.facts, answer.tables])).not.toContain('wrangler');
});

test('the calls that made a deployment, and a write of opsgate, are each one change', async () => {
  const { changes, demo, writes } = await open();
  const { id, name } = demo.account.zone('example.com');
  const logged = (hours, path, after) => ({
    id: `${path} ${JSON.stringify(after)}`,
    time: NOW - hours * HOUR + 1000,
    action: 'create',
    resourceType: '',
    actor: { email: 'ci@example.com' },
    zone: path.startsWith('/zones') ? { id, name } : undefined,
    path,
    after,
  });
  const path = `/zones/${id}/dns_records`;
  const record = (label) => ({ type: 'A', name: `${label}.example.com`, content: '192.0.2.1' });
  const written = (label) => ({
    at: ago(1),
    source: 'cloudflare',
    action: 'dns:createRecord',
    effect: 'create',
    title: { en: label, ko: label },
    path,
    zone: name,
    before: null,
    after: record(label),
    confirmed: true,
    request: { id: label },
  });
  writes.push(written('logged'), written('lagging'));
  demo.account.auditLog = [
    logged(1, path, record('theirs')),
    logged(1, path, record('logged')),
    logged(3, '/accounts/a/workers/scripts/api-gateway/versions', {}),
    logged(3, '/accounts/a/workers/scripts/api-gateway/deployments', {}),
    logged(5, '/accounts/a/pages/projects/docs-site/deployments', {}),
  ];

  expect((await changes()).entries.map(({ target, actor }) => `${target} by ${actor}`)).toEqual([
    'A theirs.example.com by ci@example.com',
    'A logged.example.com by opsgate',
    'A lagging.example.com by opsgate',
    'api-gateway by deploy@example.com',
    'docs-site by ci@example.com',
  ]);
  expect((await changes(zone(name, 'lagging.example.com'))).entries).toMatchObject([{ request: { id: 'lagging' } }]);
});

test('a part that is denied is named, and a denied log is never an empty one', async () => {
  const { changes, demo, read } = await open();
  const deny = (part) => demo.intercept(({ path }) => (part.test(path) ? failure(403, 10000, 'Denied') : undefined));
  const allow = deny(/workers/);
  const partial = await changes(zone());
  expect(partial).toMatchObject({ names: [], complete: false, unread: [{ en: expect.stringContaining('Workers') }] });
  expect(partial.entries.length).toBeGreaterThan(0);
  const dns = { of: 'changes', where: [{ field: 'kind', op: 'is', values: ['dns_record'] }] };
  expect((await read(dns)).complete).toBe(true);

  allow();
  deny(/audit/);
  expect(await changes(zone())).toMatchObject({ names: ['api-gateway'], complete: false });
  expect(await changes(zone('example.org'))).toMatchObject({ entries: [], unread: [expect.anything()] });
  await expect(read(dns)).rejects.toThrow(/permission|token/i);
});
