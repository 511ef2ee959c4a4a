import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startChanging } from '#test/changes';
import { startFakeModel } from '#test/fake-model';
import { js } from '#test/scripted-model';

/** More than the sandbox pool has seats on a machine of up to four cores. */
const SLOTS = 40;
/** One person gets only a share of the slots. */
const ASKERS = 2;
const HUNG_MODEL_CALLS = 4;

const RECIPE = `name: headcount
description: Counts the records of a customer's zone
params:
  customer: { type: enum, values: [com, net] }
phrases: ["customer {customer} headcount"]
program: |
  const { total } = await recipes.dns.count({ zone: 'example.' + params.customer });
  return { headline: 'Headcount ' + total, total };
`;

const release = Promise.withResolvers();
const hung = { sorter: 0, writer: 0, reads: 0 };
let ops, model, team, diagnoses;
let ended = 0;

const hang = (kind) => (hung[kind]++, release.promise);

beforeAll(async () => {
  team = await mkdtemp(join(tmpdir(), 'opsgate-team-'));
  await writeFile(join(team, 'headcount.yaml'), RECIPE);
  let written = 0;
  model = await startFakeModel(async ({ model: name }) => {
    if (name === 'sorter') return hang('sorter').then(() => '{"intent": "other"}');
    const number = written++;
    if (number < HUNG_MODEL_CALLS) return hang('writer').then(() => js('return { headline: "Done" }'));
    const path = `/zones/${ops.cloudflare.account.zone('example.com').id}/dns_records`;
    return js(`await cloudflare.list('${path}', { name: 'slow-${number}.example.com' }); return { headline: 'Done' }`);
  });
  ops = await startChanging(
    { budget: { dailyTokens: 1e9, monthlyTokens: 1e9 } },
    {
      LLM_BASE_URL: model.url,
      LLM_MODEL: 'writer',
      LLM_CLASSIFIER_MODEL: 'sorter',
      LLM_API_KEY: 'the-key-of-the-model',
      LLM_TIMEOUT_SECONDS: '300',
      OPSGATE_MODEL_CONCURRENCY: String(SLOTS),
      OPSGATE_TEAM_DIR: team,
    },
  );
  ops.intercept(({ query }) => (query.name?.startsWith('slow-') ? hang('reads') : undefined));
});
afterAll(async () => {
  release.resolve();
  await diagnoses;
  await Promise.all([ops.stop(), model.close(), rm(team, { recursive: true })]);
});

test('diagnoses that hang in every slot hold up no recipe, team recipe, approval or replay', async () => {
  const planned = await ops.plan(`const { id } = (await add('meanwhile')).result; return { made: typeof id };`);
  const questions = ['why does example.com have so many DNS records?', 'frobnicate the wibble'];
  const keys = await Promise.all(Array.from({ length: ASKERS }, (_, index) => ops.createKey(`asker-${index}`)));
  const ask = (text, index) => ops.ask(text, {}, keys[index % ASKERS]).finally(() => ended++);
  diagnoses = Promise.all(
    questions.flatMap((text) => Array.from({ length: SLOTS + 5 }, (_, index) => ask(text, index))),
  );
  const full = { sorter: SLOTS, writer: HUNG_MODEL_CALLS, reads: SLOTS - HUNG_MODEL_CALLS };
  await expect.poll(() => hung, { timeout: 25_000 }).toEqual(full);

  const results = await Promise.all([
    ops.ask('ssl mode example.com'),
    ops.ask('customer net headcount'),
    ops.ask('purge https://example.com/meanwhile.txt').then(ops.approve),
    ops.approve(planned),
  ]);
  expect(results).toMatchObject([
    { status: 'answered' },
    { status: 'answered', data: { total: ops.cloudflare.account.zone('example.net').records.length } },
    { status: 'applied' },
    { status: 'applied', data: { made: 'string' } },
  ]);
  expect({ ...hung, ended }).toEqual({ ...full, ended: 0 });
}, 120_000);
