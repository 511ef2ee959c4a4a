import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { failure } from '#demo';
import { startChanging, statesOf } from '#test/changes';

let ops;
beforeAll(async () => {
  ops = await startChanging({ approval: { secondPerson: 'never' }, actions: { 'ssl:setMode': 'approval' } });
});
beforeEach(() => ops.reset());
afterAll(() => ops.stop());

const isWrite = ({ token }) => token === 'write';
const timeout = failure(504, 0, 'Gateway timeout');
const applied = async (code) => ops.approve(await ops.plan(code));
const resume = async ({ id }) => (await ops.http('POST', `/v1/requests/${id}/resume`)).body;
const sslMode = () => ops.cloudflare.account.zone('example.com').settings.ssl;
const setMode = (value) =>
  `await cloudflare.request({ method: 'PATCH', path: '/zones/' + (await idOf('example.com')) + '/settings/ssl', body: { value: '${value}' } })`;

describe('applying', () => {
  test('twenty approvals at once send the write once, and each learns the outcome', async () => {
    const planned = await ops.plan(`await add('r3')`);
    const results = await Promise.all(Array.from({ length: 20 }, () => ops.approve(planned)));
    expect(new Set(results.map(({ status }) => status))).toEqual(new Set(['applied']));
    expect(ops.writes()).toHaveLength(1);
  });

  test('a rule has one dry run before its card, and gets no card when that fails', async () => {
    const bypass = (expression) =>
      ops.plan(`await cloudflare.request({
        method: 'POST',
        path: '/zones/' + (await idOf('example.net')) + '/rulesets/phases/http_request_cache_settings/entrypoint/rules',
        body: { expression: '${expression}', action_parameters: { cache: false } },
      })`);
    const refused = await bypass('http.host matches "a.*"');
    expect(refused).toMatchObject({ status: 'refused', text: expect.stringContaining('needs a Business plan') });
    ops.reset();

    expect((await ops.approve(await bypass('ssl'))).status).toBe('applied');
    const posts = ops.cloudflare.requests.filter(({ method }) => method === 'POST');
    expect(posts.map(({ token }) => token)).toEqual(['write (dry run)', 'write']);
  });

  test('a rejection is final', async () => {
    const planned = await ops.plan(`await add('rejected')`);
    expect((await ops.decide(planned, 'reject')).body.status).toBe('rejected');
    expect((await ops.approve(planned)).status).toBe('rejected');
    expect(ops.writes()).toEqual([]);
  });

  test('a change that is in place says so and asks nobody', async () => {
    await applied(`await add('twice')`);
    const again = await ops.plan(`return (await add('twice')).result.id`);
    expect(again).toMatchObject({
      status: 'answered',
      data: ops.named('twice')[0].id,
      text: expect.stringContaining('already in place'),
    });
    expect([again.approval, ops.writes().length]).toEqual([undefined, 1]);
  });

  test('a write that commits behind a 504 is settled by reading back, sent once, and can be undone', async () => {
    ops.intercept(async (request, proceed) =>
      request.body?.name === 'r9-a.example.com' ? proceed().then(() => timeout) : undefined,
    );
    const result = await applied(`try { await add('r9-a') } catch {} await add('r9-b')`);
    expect([result.status, statesOf(result), ops.writes().length]).toEqual(['applied', 'applied applied', 2]);
    expect(result.text).toContain('Reading back');
    await ops.approve(await ops.undo(result));
    expect([...ops.named('r9-a'), ...ops.named('r9-b')]).toEqual([]);
  });

  test('an outcome that reading cannot tell is called unknown, and nothing follows it', async () => {
    ops.intercept((request) => (isWrite(request) ? 'drop' : undefined));
    const result = await applied(`await purge('https://example.com/a.js'); await add('after-unknown')`);
    expect([result.status, statesOf(result), ops.writes().length]).toEqual(['partly_applied', 'unknown not_sent', 1]);
    expect(result.evidence.complete).toBe(false);
  });

  test('a plan stops at its first failure, and the rest can be planned again', async () => {
    let refusing = true;
    ops.intercept(({ body }) =>
      refusing && body?.name === 'stop-b.example.com' ? failure(403, 10000, 'Authentication error') : undefined,
    );
    const stopped = await applied(
      `const made = [await add('stop-a'), await add('stop-b'), await add('stop-c')]; return made;`,
    );
    expect([stopped.status, statesOf(stopped)]).toEqual(['partly_applied', 'applied failed not_sent']);

    refusing = false;
    const rest = await resume(stopped);
    expect(rest.approval.steps).toHaveLength(2);
    const { status, data } = await ops.approve(rest);
    expect(status).toBe('applied');
    expect(data.map(({ result }) => result.id)).toEqual(
      ['a', 'b', 'c'].map((letter) => ops.named(`stop-${letter}`)[0].id),
    );
  });

  test('a value that changed after the card was shown is left alone, and asked about again', async () => {
    sslMode().value = 'full';
    const planned = await ops.plan(setMode('strict'));
    expect(planned.approval.highRisk).toBe(true);
    sslMode().value = 'flexible';
    const result = await ops.approve(planned);
    expect([result.status, sslMode().value, ops.writes()]).toEqual(['failed', 'flexible', []]);
    expect(JSON.stringify((await resume(result)).approval.steps[0].before)).toContain('flexible');
  });

  test('a slow write is not reported until its outcome is known', async () => {
    const release = Promise.withResolvers();
    ops.intercept((request) => (isWrite(request) ? release.promise : undefined));
    const planned = await ops.plan(`await add('slow')`);
    const approving = ops.approve(planned);
    await expect.poll(() => ops.writes()).toHaveLength(1);
    await expect.poll(async () => (await ops.current(planned)).status).toBe('working');
    await expect
      .poll(() => ops.events(planned.id).filter(({ kind }) => kind === 'intent' || kind === 'write'))
      .toMatchObject([{ kind: 'intent' }]);
    release.resolve();
    expect((await approving).status).toBe('applied');
  });

  test('the audit log holds the decision, the approver, the exact diff and the outcome', async () => {
    const approver = await ops.createKey('auditee', { roles: ['approve'] });
    const planned = await ops.plan(`await add('audited', '198.51.100.23')`);
    await ops.approve(planned, approver);
    await expect
      .poll(() => ops.events(planned.id).map(({ kind }) => kind))
      .toEqual(expect.arrayContaining(['question', 'plan', 'decision', 'intent', 'write']));
    const events = Object.fromEntries(ops.events(planned.id).map((event) => [event.kind, event]));
    expect(events.decision).toMatchObject({ actor: 'key:auditee', detail: { verdict: 'approve', counted: true } });
    expect(events.write.detail).toMatchObject({
      approver: 'key:auditee',
      state: 'applied',
      diff: { after: { content: '198.51.100.23' } },
    });
    expect(JSON.stringify(events.question)).not.toContain('198.51.100.23');
  });
});

describe('undoing', () => {
  test('needs an approval of its own', async () => {
    const undo = await ops.undo(await applied(`await add('kept')`));
    expect(undo).toMatchObject({ status: 'awaiting_approval', approval: { kind: 'undo', steps: [{ after: null }] } });
    await ops.decide(undo, 'reject');
    expect(ops.named('kept')).toHaveLength(1);
  });

  test.each(['before', 'after'])('leaves a value that someone changed %s the undo was planned', async (when) => {
    sslMode().value = 'full';
    const result = await applied(setMode('strict'));
    if (when === 'before') sslMode().value = 'flexible';
    const undo = await ops.undo(result);
    sslMode().value = 'flexible';
    const { status } = when === 'before' ? undo : await ops.approve(undo);
    expect([status, sslMode().value]).toEqual([when === 'before' ? 'refused' : 'failed', 'flexible']);
  });

  test('what cannot be undone is labelled beforehand, and makes the undo partial', async () => {
    const planned = await ops.plan(`await add('r16'); await purge('https://example.com/r16.js')`);
    expect(planned.approval.steps.map(({ undoable }) => undoable)).toEqual([true, false]);
    expect(planned.text).toContain('Cannot be undone');
    const undo = await ops.undo(await ops.approve(planned));
    expect(undo.text).toContain('Stays:');
    expect([(await ops.approve(undo)).status, ops.named('r16')]).toEqual(['partly_applied', []]);
  });

  test('when the middle of three fails, the status is partial and only the rest is tried again', async () => {
    const result = await applied(`for (const letter of 'abc') await add('r17-' + letter)`);
    let blocked = ops.named('r17-b')[0].id;
    ops.intercept(({ method, path }) =>
      method === 'DELETE' && path.endsWith(blocked) ? failure(403, 10000, 'Authentication error') : undefined,
    );
    const first = await ops.approve(await ops.undo(result));
    expect([first.status, statesOf(first)]).toEqual(['partly_applied', 'applied failed not_sent']);

    blocked = 'nothing';
    const second = await ops.approve(await resume(first));
    expect([second.status, statesOf(second)]).toEqual(['applied', 'applied applied']);
    expect((await ops.undo(result)).status).toBe('refused');
  });

  test('two undos at once delete once', async () => {
    const result = await applied(`await add('r18')`);
    const other = await ops.createKey('r18', { roles: ['approve'] });
    const undos = await Promise.all([ops.undo(result), ops.undo(result, other)]);
    await Promise.all(undos.map((undo) => ops.approve(undo)));
    expect([ops.named('r18'), ops.writes().map(({ method }) => method)]).toEqual([[], ['POST', 'DELETE']]);
  });

  test('works after a huge answer to the write and many later requests', async () => {
    ops.intercept(async ({ method }, proceed) => {
      if (method !== 'POST') return undefined;
      const reply = await proceed();
      reply.body.result.padding = 'x'.repeat(1_100_000);
      return reply;
    });
    const result = await applied(`await add('r19')`);
    await Promise.all(Array.from({ length: 51 }, () => ops.ask('ssl mode example.org')));
    expect((await ops.approve(await ops.undo(result))).status).toBe('applied');
    expect(ops.named('r19')).toEqual([]);
  });
});

describe('with no model', () => {
  test('the command line creates a bucket, lists, approves and undoes it', async () => {
    const hasBucket = () => ops.cloudflare.account.buckets.some(({ name }) => name === 'invoices-2031');
    const planOf = ({ stdout }) => /approvals approve (\w+)/.exec(stdout)[1];
    const asked = await ops.cli(['ask', 'new r2 bucket: invoices-2031']);
    expect(asked).toMatchObject({ code: 0, stdout: expect.stringContaining('+ name: invoices-2031') });
    expect((await ops.cli(['approvals', 'list'])).stdout).toContain(planOf(asked));
    expect((await ops.ask('승인 대기 목록 보여줘')).text).toContain(planOf(asked));

    expect([(await ops.cli(['approvals', 'approve', planOf(asked)])).code, hasBucket()]).toEqual([0, true]);
    expect((await ops.cli(['approvals', 'reject', planOf(asked)])).code).toBe(1);
    expect((await ops.ask('approval history')).text).toMatch(/invoices-2031.*applied/);
    const undo = await ops.cli(['approvals', 'undo', planOf(asked)]);
    expect([(await ops.cli(['approvals', 'approve', planOf(undo)])).code, hasBucket()]).toEqual([0, false]);
  });

  test('a purge in words keeps its URL exactly', async () => {
    const planned = await ops.ask('purge https://example.net/App.js?v=3&lang=en');
    expect(planned).toMatchObject({ status: 'awaiting_approval', route: 'recipe', evidence: { modelCalls: 0 } });
    await ops.approve(planned);
    expect(ops.writes().map(({ body }) => body)).toEqual([{ files: ['https://example.net/App.js?v=3&lang=en'] }]);
  });
});
