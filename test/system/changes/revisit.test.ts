import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { failure } from '#demo';
import { createSealer, deriveKey } from '#libs/base';
import { connectRedis } from '#libs/runtime';
import { startChanging, statesOf } from '#test/changes';
import { silentLog } from '#test/servers';

let ops;
beforeAll(async () => {
  ops = await startChanging();
});
beforeEach(() => ops.reset());
afterAll(() => ops.stop());

const applied = async (code, key?) => ops.approve(await ops.plan(code, key));
const resume = async ({ id }, key?) => (await ops.http('POST', `/v1/requests/${id}/resume`, undefined, key)).body;
const historyRow = async (label) =>
  (await ops.ask('approval history')).text
    .split('\n')
    .find((row) => row.includes(`${label}.example.com`) && !row.includes('Undo:'));
const addMx = (name) =>
  `await cloudflare.request({ method: 'POST', path: '/zones/' + (await idOf('example.com')) + '/dns_records', body: { type: 'MX', name: ${name}, content: 'mx.example.net', priority: 10 } })`;

/** Applies a program whose first write that `matches` is turned down. */
async function stopped(code, matches = (_request) => true, key?) {
  let refusals = 0;
  ops.intercept((request) =>
    request.token === 'write' && matches(request) && refusals++ === 0
      ? failure(403, 10000, 'Authentication error')
      : undefined,
  );
  const result = await applied(code, key);
  ops.reset();
  return result;
}

test('a change and its undo are on the timeline at once and once, with names only for an auditor', async () => {
  const { account } = ops.cloudflare;
  onTestFinished(() => void (account.auditLagMs = 0));
  account.auditLagMs = 600_000;
  const change = await applied(`await add('timeline')`);
  const undo = await ops.approve(await ops.undo(change));
  async function rows(key?) {
    const body = await ops.ask('what changed on timeline.example.com today?', {}, key);
    expect(body.evidence).toMatchObject({ complete: true, modelCalls: 0 });
    return body.text.split('\n').filter((row) => row.includes('A timeline.example.com'));
  }

  const expected = [
    expect.stringMatching(`approved by key:.*request ${undo.id}.* Undo: Add the A record`),
    expect.stringMatching(`approved by key:.*request ${change.id}.* Add the A record .*192.0.2.1`),
  ];
  expect(await rows()).toEqual(expected);
  account.auditLagMs = 0;
  expect(await rows()).toEqual(expected);
  const seen = await rows(await ops.createKey('reader'));
  expect(seen).toEqual([undo, change].map(({ id }) => expect.stringContaining(`opsgate (request ${id})`)));
  expect(seen.join()).not.toContain('key:');
});

describe('after an undo', () => {
  test('the change says that it was undone, keeps its data, and offers no second undo', async () => {
    const result = await applied(`await add('gone'); return 7;`);
    await ops.decide(await ops.undo(result), 'reject');
    expect((await ops.current(result)).text).toContain('approvals undo');

    await ops.approve(await ops.undo(result));
    const now = await ops.current(result);
    expect([now.status, now.data, statesOf(now)]).toEqual(['applied', 7, 'undone']);
    expect(now.text).toContain('Applied 1 change. That has since been undone.');
    expect(now.text).not.toContain('approvals undo');
    expect(await historyRow('gone')).toMatch(/ {2}undone/);
  });

  test('an undo that stopped leaves the rest on offer, until it is planned again', async () => {
    const result = await applied(`await add('half'); await add('half-b')`);
    const { id } = ops.named('half')[0];
    ops.intercept(({ method, path }) =>
      method === 'DELETE' && path.endsWith(id) ? failure(403, 10000, 'Authentication error') : undefined,
    );
    const undo = await ops.approve(await ops.undo(result));
    const between = await ops.current(result);
    expect([statesOf(between), between.text]).toEqual(['applied undone', expect.stringContaining('approvals undo')]);
    expect(await historyRow('half')).toContain('partly undone');

    ops.reset();
    await ops.approve(await resume(undo));
    expect(statesOf(await ops.current(result))).toBe('undone undone');
  });

  test('a program cannot go on as if its undone steps were there', async () => {
    const result = await stopped(`await add('base'); await add('top')`, ({ body }) => body.name.startsWith('top'));
    await ops.approve(await ops.undo(result));
    expect((await ops.current(result)).text).not.toContain('approvals resume');
    expect(await resume(result)).toMatchObject({ status: 'refused', text: expect.stringContaining('undone') });
  });
});

describe('a change that was planned again', () => {
  const three = (label) => `for (const n of [1, 2, 3]) await add('${label}-' + n)`;
  const left = (label) => [1, 2, 3].flatMap((n) => ops.named(`${label}-${n}`)).length;
  const stoppedAt = (label, key?) => stopped(three(label), ({ body }) => body.name.startsWith(`${label}-2`), key);

  test.each([0, 1, 2])('twice is undone whole, newest first, from request %i of the three', async (from) => {
    const label = `chain${from}`;
    const first = await stoppedAt(label);
    const again = await resume(first);
    ops.intercept(({ body }) => (body?.name?.startsWith(`${label}-3`) ? failure(403, 10000, 'No') : undefined));
    const second = await ops.approve(again);
    ops.reset();
    const requests = [first, second, await ops.approve(await resume(second))];

    const undo = await ops.undo(requests[from]);
    expect(undo.approval.steps.map(({ before }) => before.name)).toEqual(
      [3, 2, 1].map((n) => `${label}-${n}.example.com`),
    );
    expect([(await ops.approve(undo)).status, left(label)]).toEqual(['applied', 0]);
    const now = await Promise.all(requests.map((request) => ops.current(request)));
    expect(now.map(statesOf)).toEqual(['undone undone undone', 'undone undone', 'undone']);
  });

  test('by someone else tells its author what became of it, who can still undo it', async () => {
    const author = await ops.createKey('absent');
    const result = await stopped(three('theirs'), undefined, author);
    const rest = await ops.approve(await resume(result));
    const { text } = await ops.current(result, author);
    expect(text).toContain('Stopped. It was then planned again, which applied 3 of 3 changes.');
    expect((await ops.ask('approval history', {}, author)).text).toContain('applied by a later plan');
    for (const request of [result, rest]) expect((await ops.undo(request, author)).approval.steps).toHaveLength(3);
  });

  test('is undone whole also when it was stored in version 1, which lists no resumptions', async () => {
    const first = await stoppedAt('stored');
    const rest = await ops.approve(await resume(first));
    const redis = connectRedis(ops.redis.url, silentLog);
    onTestFinished(() => redis.disconnect());
    const sealer = createSealer(deriveKey(ops.env.OPSGATE_SECRET, 'plans'));
    for (const { id } of [...first.plans, ...rest.plans]) {
      const plan = sealer.open(await redis.hgetBuffer(`plan:${id}`, 'plan'), `${id}:plan`);
      await redis.hset(`plan:${id}`, 'plan', sealer.seal({ ...plan, version: 1, reads: undefined }, `${id}:plan`));
    }
    expect(await redis.del(`plans:resumed:${first.id}`)).toBe(1);
    expect([(await ops.approve(await ops.undo(first))).status, left('stored')]).toEqual(['applied', 0]);
  });

  test('outdates an undo that was waiting, and an undo outdates a rest that was waiting', async () => {
    const [grown, shrunk] = [await stoppedAt('grown'), await stoppedAt('shrunk')];
    const [earlyUndo, lateRest] = [await ops.undo(grown), await resume(shrunk)];
    await ops.approve(await resume(grown));
    await ops.approve(await ops.undo(shrunk));
    expect((await ops.approve(earlyUndo)).text).toContain('would take back only part');
    expect((await ops.approve(lateRest)).text).toContain('has been undone');
    expect([left('grown'), left('shrunk')]).toEqual([3, 0]);
  });

  test('warns when its author has lost their key', async () => {
    const result = await stoppedAt('left', await ops.createKey('left'));
    await ops.http('DELETE', '/v1/keys/left');
    expect((await resume(result)).approval.warnings).toEqual([expect.stringContaining('key:left, who first asked')]);
  });
});

describe('asking for an undo', () => {
  test.each([
    ['an outage', failure(502, 0, 'Bad gateway')],
    ['a spent quota', { ...failure(429, 971, 'Please wait'), headers: { 'retry-after': '0' } }],
    ['a token that is turned away', failure(403, 10000, 'Authentication error')],
    ['a page of a proxy', { status: 404, body: '<html>' }],
  ])('during %s fails, and works afterwards', async (cause, reply) => {
    const result = await applied(`await add('${cause.replaceAll(' ', '-')}')`);
    ops.intercept(() => reply);
    const { status, text } = await ops.undo(result);
    expect([status, text]).toEqual(['failed', expect.stringContaining('the change still stands')]);
    ops.reset();
    expect((await ops.undo(result)).status).toBe('awaiting_approval');
  });

  test('when one step cannot be read gives no card that would leave it behind', async () => {
    const result = await applied(`await add('unread'); await add('read')`);
    const { id } = ops.named('unread')[0];
    ops.intercept(({ path }) => (path.endsWith(id) ? failure(503, 0, 'Down') : undefined));
    expect((await ops.undo(result)).status).toBe('failed');
  });

  test('of something that was changed since says what stays, and why', async () => {
    const result = await applied(`await add('meddled')`);
    ops.named('meddled')[0].content = '192.0.2.200';
    const { status, text } = await ops.undo(result);
    expect([status, text]).toEqual(['refused', expect.stringMatching(/Stays: .*meddled.*Someone has changed it/)]);
    expect(text).not.toContain('nothing to undo');
  });

  test('twice gives one card, and a new one once that has ended', async () => {
    const result = await applied(`await add('pressed')`);
    const undos = [...(await Promise.all([ops.undo(result), ops.undo(result)])), await ops.undo(result)];
    expect(new Set(undos.map(({ approval }) => approval.id)).size).toBe(1);
    await ops.decide(undos[0], 'reject');
    expect((await ops.undo(result)).approval.id).not.toBe(undos[0].approval.id);
  });

  test('leaves a removal in the audit log, linked both ways', async () => {
    const result = await applied(`await add('traced')`);
    const undo = await ops.approve(await ops.undo(result));
    const detailsOf = ({ id }, wanted) => ops.events(id).flatMap(({ kind, detail }) => (kind === wanted ? detail : []));
    await expect
      .poll(() => detailsOf(undo, 'write'))
      .toMatchObject([{ effect: 'remove', undoes: { requestId: result.id } }]);
    await expect.poll(() => detailsOf(result, 'undone')).toMatchObject([{ step: 1, undoneBy: { requestId: undo.id } }]);
  });
});

describe('planning the rest again', () => {
  test('twice over applies it once, and is then not offered', async () => {
    const result = await stopped(`await purge('https://example.com/once.js')`);
    const colleague = await ops.createKey('colleague', { roles: ['approve'] });
    const [first, second] = [await resume(result), await resume(result, colleague)];
    expect([(await ops.approve(first)).status, (await ops.approve(second)).status]).toEqual(['applied', 'failed']);
    expect([(await resume(result)).status, (await resume(second)).status]).toEqual(['refused', 'refused']);
    expect(ops.writes()).toHaveLength(1);

    const { text } = await ops.current(result);
    expect(text).toContain(first.approval.id);
    expect(text).not.toContain('approvals resume');
  });

  test('warns of a step that may already have taken effect', async () => {
    ops.intercept(({ token }) => (token === 'write' ? 'drop' : undefined));
    const again = await resume(await applied(`await purge('https://example.com/doubt.js')`));
    expect(again.text).toMatch(/Plan the rest again: const .*…$/m);
    expect(again.approval.warnings).toEqual([expect.stringContaining('may be done twice')]);
  });

  test("keeps every later round its author's", async () => {
    const author = await ops.createKey('author', { roles: ['ask', 'approve'] });
    const program = `const { result } = await add('lead'); ${addMx(`result.id + '.example.com'`)}`;
    const second = await ops.approve(await resume(await stopped(program, undefined, author)));
    expect(second.approval).toMatchObject({ requester: 'key:author', needsSecondPerson: true });
    expect((await ops.decide(second, 'approve', author)).status).toBe(403);
  });

  test('shows what the program read to nobody who is not granted it', async () => {
    const approver = await ops.createKey('narrow', { roles: ['approve'], sources: ['cloudflare'] });
    const result = await stopped(
      `const log = await audit.events('{kind="question"}', {}); await add('read-first'); return log;`,
    );
    expect(result.evidence.calls.map(({ source }) => source)).toContain('audit');
    expect(await resume(result, approver)).toMatchObject({
      status: 'refused',
      text: expect.stringContaining('not granted audit'),
    });
    const finished = await ops.approve(await resume(result));
    expect(finished.data).toBeDefined();
    expect(await ops.current(finished, approver)).toMatchObject({ status: 'applied' });
    expect((await ops.current(finished, approver)).data).toBeUndefined();
  });
});

test('the admin is told how to get a second person, and that way works', async () => {
  const planned = await ops.plan(addMx(`'alone.example.com'`));
  const hint = expect.stringMatching(/keys create <name> --role approve.*OPSGATE_API_KEY/);
  expect([planned.text, (await ops.decide(planned)).body.error]).toEqual([hint, hint]);
  const done = await ops.approve(planned, await ops.createKey('reviewer', { roles: ['approve'] }));
  expect([done.status, done.text.includes('keys create')]).toEqual(['applied', false]);
});
