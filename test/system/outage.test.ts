import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { success } from '#demo';
import { Policy } from '#libs/config';
import { createSigner, emptyEvidence } from '#libs/messages';
import { openService } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { startChanging } from '#test/changes';
import { cardOf, moved } from '#test/slack/cards';
import { js, startScriptedModel } from '#test/scripted-model';
import { environmentFor } from '../../cli/launcher/service-environment.ts';

const HOUR_MS = 3_600_000;
const PURGE = `
  const { id } = await cloudflare.zone('example.com');
  await cloudflare.request({ method: 'POST', path: '/zones/' + id + '/purge_cache', body: { files: ['https://example.com/a'] } });`;

// Each test puts on a queue what a service would have left there hours ago, with that service's credentials.
let system, model, ingest, query, approval;
beforeAll(async () => {
  model = await startScriptedModel();
  system = await startChanging({}, model.env);
  const open = (name) =>
    openService(name, environmentFor(name, system.env, system.env.OPSGATE_SECRET, Policy.parse({})), catalogs);
  [ingest, query, approval] = await Promise.all(['ingest', 'query', 'approval'].map(open));
});
beforeEach(() => system.reset());
afterAll(async () => {
  for (const { bus, redis } of [ingest, query, approval]) await bus.close().finally(() => redis.disconnect());
  await Promise.all([system.stop(), model.close()]);
});

const ago = (hours) => new Date(Date.now() - hours * HOUR_MS).toISOString();

function askedLongAgo(input, { language = 'en', hours = 5, readOnly } = {}) {
  const id = randomUUID();
  return createSigner(ingest.key('signing'))('request', {
    id,
    asOf: ago(hours),
    asker: { id: 'key:admin', sources: ['*'], person: 'admin', memberships: [] },
    origin: { surface: 'http' },
    conversation: `key:admin:${id}`,
    language,
    timezone: 'UTC',
    input,
    readOnly,
  });
}

async function resultOf(request) {
  await expect.poll(async () => (await system.current(request)).status).toMatch(/^(?!working)/);
  return system.current(request);
}

async function answerTo(input, options?) {
  const request = askedLongAgo(input, options);
  await ingest.bus.publish('received', request.id, { request, history: [] });
  return { asOf: request.asOf, ...(await resultOf(request)) };
}

test('a question that waited for hours covers the window of its asking, and says so', async () => {
  const { status, text, evidence, asOf } = await answerTo({ text: 'traffic for example.com last 6 hours' });
  expect({ status, complete: evidence.complete }).toEqual({ status: 'answered', complete: true });
  expect(Math.abs(Date.parse(evidence.windows[0].to) - Date.parse(asOf))).toBeLessThanOrEqual(HOUR_MS);
  expect(text).toContain(`asked at ${asOf.slice(0, 16).replace('T', ' ')} (UTC) and waited 5 hours`);
});

test('a list, which has no past, is said to be of now', async () => {
  const { status, text } = await answerTo({ text: 'example.com DNS 레코드 목록' }, { language: 'ko', hours: 50 });
  expect(status).toBe('answered');
  expect(text).toMatch(/2일 2시간 동안 대기.*현재 상태/);
});

test("a model's program runs on the clock of the asking", async () => {
  model.script([js(`await cloudflare.zone('example.com'); return { now: new Date().toISOString() }`)]);
  const { data, asOf } = await answerTo({ text: 'which DNS records of example.com look abandoned?' });
  expect(data).toEqual({ now: asOf });
});

test('a question that did not wait says nothing of it', async () => {
  expect((await system.ask('list zones')).text).not.toContain('waited');
});

test.each([
  ['a recipe', { text: 'purge https://example.com/robots.txt' }],
  ['the model', { text: 'add a cache rule on example.com for requests with a session cookie' }],
  ['a program', { code: PURGE }],
])('a change for %s that waited for hours raises no card', async (_, input) => {
  model.script([js(PURGE)], '{"intent": "write"}');
  const { status, text, approval: card } = await answerTo(input);
  expect({ status, card }).toEqual({ status: 'failed', card: undefined });
  expect(text).toContain('did not plan it. If it is, ask again');
  expect(model.written()).toEqual([]);
});

test('nor does one that waited for the approval service', async () => {
  const request = askedLongAgo({ code: PURGE });
  const args = { zone: 'example.com', urls: ['https://example.com/a'] };
  const steps = [{ source: 'cloudflare', instance: 'default', action: 'cache:purgeUrls', args }];
  const provenance = { evidence: emptyEvidence(request.asOf), unfinished: false };
  await query.bus.publish('proposed', request.id, { request, round: 1, steps, provenance });
  expect(await resultOf(request)).toMatchObject({ status: 'failed', text: expect.stringContaining('did not plan it') });
});

test.each([
  ['goes on to its answer', `return (await cloudflare.zone('example.com')).name`, 'applied', /waited 3 hours/],
  ['stops short of another card', PURGE, 'partly_applied', /did not plan it/],
])('a replay that waited for hours %s', async (_, code, status, text) => {
  const request = askedLongAgo({ code });
  const program = { version: 1, code, clock: request, language: 'en', seed: request.id, journal: [] };
  const journal = query.sealer('journals').seal(program, 'journal').toString('base64');
  const provenance = { route: 'code', evidence: emptyEvidence(request.asOf), unfinished: true, journal };
  const cards = [{ ...moved(cardOf(), 'applied', 'applied'), decidedAt: ago(3) }];
  await approval.bus.publish('applied', request.id, {
    request,
    round: 1,
    at: ago(3),
    cards,
    provenance,
    responses: {},
  });
  expect(await resultOf(request)).toMatchObject({ status, text: expect.stringMatching(text) });
  expect(system.writes()).toEqual([]);
});

test('a plan is refused when what its program read is too much to keep through the wait', async () => {
  const megabytes = success({ value: 'on '.repeat(1_300_000) });
  system.intercept(({ path }) => (path.endsWith('/settings/ssl') ? megabytes : undefined));
  const {
    status,
    text,
    approval: card,
  } = await system.plan(`
    const path = '/zones/' + (await idOf('example.com')) + '/settings/ssl';
    for (let read = 0; read < 9; read++) await cloudflare.request({ path });
    await add('large');`);
  expect({ status, card }).toEqual({ status: 'failed', card: undefined });
  expect(text).toContain('more than 32 MB');
});

describe('a request that ingest marked read-only', () => {
  const marked = { hours: 0, readOnly: true };
  const ONLY_READS = { status: 'refused', text: expect.stringContaining('may only read') };

  function proposalFor(request) {
    const args = { zone: 'example.com', urls: ['https://example.com/a'] };
    const steps = [{ source: 'cloudflare', instance: 'default', action: 'cache:purgeUrls', args }];
    return { request, round: 1, steps, provenance: { evidence: emptyEvidence(request.asOf), unfinished: false } };
  }

  test('is answered', async () => {
    expect((await answerTo({ text: 'ssl mode example.com' }, marked)).status).toBe('answered');
  });

  test.each([{ text: 'purge https://example.com/robots.txt' }, { code: PURGE }])('plans nothing: %j', async (input) => {
    expect(await answerTo(input, marked)).toMatchObject(ONLY_READS);
  });

  test('raises no card when query proposes one all the same', async () => {
    const request = askedLongAgo({ code: PURGE }, marked);
    await query.bus.publish('proposed', request.id, proposalFor(request));
    expect(await resultOf(request)).toMatchObject(ONLY_READS);
  });

  test('cannot have the mark taken off', async () => {
    const request = { ...askedLongAgo({ code: PURGE }, marked), readOnly: undefined };
    await query.bus.publish('proposed', request.id, proposalFor(request));
    const deadLetters = async () => JSON.parse((await system.cli(['dead-letters', 'list', '--json'])).stdout);
    await expect
      .poll(deadLetters)
      .toContainEqual(expect.objectContaining({ cause: 'proposal_unbacked', about: request.id }));
  });
});
