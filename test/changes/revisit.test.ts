import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { failure } from '#demo';
import { startChanging, statesOf } from '#test/changes';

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

describe('planning the rest again', () => {
  test('twice over applies it once, and is then not offered', async () => {
    const result = await stopped(`await purge('https://example.com/once.js')`);
    const [first, second] = [await resume(result), await resume(result)];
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
