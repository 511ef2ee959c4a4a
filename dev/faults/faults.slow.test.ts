import { jetstreamManager } from '@nats-io/jetstream';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connectNats, provision } from '#libs/runtime';
import { runFaults, SHORT } from './run.ts';
import { startCluster } from './deployment/cluster.ts';
import { findViolations, CHECKS } from './checks/checks.ts';
import { latestStatus, verifyChain } from './checks/records.ts';

const RUN_MS = 400_000;

describe('a short fault run', () => {
  let run;
  beforeAll(async () => void (run = await runFaults({ ...SHORT, timed: 0, seed: 1, cluster: false })), RUN_MS);
  afterAll(() => run?.[Symbol.asyncDispose]());

  test('keeps every guarantee, with every kind of process killed and the disk filled', () => {
    expect(run.violations).toEqual({});
    expect(new Set(run.kills.map(({ target }) => target)).size).toBe(run.testbed.deployment.disk ? 8 : 7);
    expect(Object.keys(run.apiFaultCounts).length).toBeGreaterThan(1);
  });

  const ended = (records, status, surface) =>
    records.transcripts.find(
      (transcript) =>
        latestStatus(records, transcript) === status &&
        (surface ?? transcript.scenario.surface) === transcript.scenario.surface,
    );
  const forget = (kind) => (records) => {
    const { id } = ended(records, 'applied');
    records.audit[id] = records.audit[id].filter((line) => line.kind !== kind);
  };
  const firstMark = (records) => ended(records, 'applied').scenario.rounds[0][0];

  /** Each corrupts the records of the real run as one kind of fault would have. */
  const CORRUPTIONS = [
    [
      'one final result',
      'a request left unfinished',
      (records) => (ended(records, 'answered', 'http').results.at(-1).status = 'working'),
    ],
    [
      'one final result',
      'a second ending',
      (records) => ended(records, 'answered', 'http').results.unshift({ status: 'failed', text: 'No.' }),
    ],
    ['delivered once', 'a second post', ({ posts }) => posts.push(posts[0])],
    [
      'delivered once',
      'an answer left unposted',
      (records) => (ended(records, 'answered', 'slack').messages = ['Working on it…']),
    ],
    [
      'delivered once',
      'a card left out of date',
      ({ posts }) => posts.forEach((post) => (post.text = post.text.replace('(applied)', ''))),
    ],
    [
      'right answers',
      'another figure',
      (records) => (ended(records, 'answered').scenario.answer = 'has 99 DNS records'),
    ],
    [
      'enough succeeded',
      'every request failing',
      ({ transcripts }) => transcripts.forEach(({ results }) => results.push({ status: 'failed', plans: [] })),
    ],
    ['no unapproved write', 'a write with no click', (records) => (ended(records, 'applied').approvals = [])],
    ['no unapproved write', 'a write before its click', ({ writes }) => (writes[0].at = 0)],
    ['no repeated write', 'a second send', ({ writes }) => writes.push(writes.find((write) => !write.isRateLimited))],
    [
      'one of two rivals',
      'a lost update',
      ({ transcripts }) =>
        transcripts.forEach(({ scenario, results }) => scenario.rival && (results.at(-1).status = 'applied')),
    ],
    [
      'true outcomes',
      'a step applied in name only',
      (records) => (records.effects = records.effects.filter((mark) => mark !== firstMark(records))),
    ],
    [
      'true outcomes',
      'an effect that nobody was told of',
      (records) => (ended(records, 'applied').results.at(-1).plans[0].steps[0].state = 'failed'),
    ],
    ...['question', 'outcome', 'decision', 'intent', 'write'].map((kind) => [
      'complete audit log',
      `a lost ${kind}`,
      forget(kind),
    ]),
    ['empty queues', 'work that nobody takes', ({ queues }) => (queues.recipes.waiting = 1)],
    ['no crash', 'a replica that crashed', ({ crashed }) => crashed.push('query 1')],
  ];

  test.each(CORRUPTIONS)('"%s" notices %s', (check, _, corrupt) => {
    const records = structuredClone(run.records);
    corrupt(records);
    expect(findViolations(records)).toHaveProperty([check]);
  });

  test('"intact audit chain" notices an edited event, so every check can fail', async () => {
    await run.testbed.sql(`UPDATE events SET actor = 'nobody' WHERE sequence = 5`);
    expect(findViolations({ ...run.records, chain: await verifyChain(run.testbed) })).toHaveProperty([
      'intact audit chain',
    ]);
    expect(new Set([...CORRUPTIONS.map(([check]) => check), 'intact audit chain'])).toEqual(
      new Set(Object.keys(CHECKS)),
    );
  });
});

test(
  'a short fault run keeps every guarantee on a cluster that loses a node for good',
  async () => {
    await using run = await runFaults({ ...SHORT, timed: 0, seed: 2, cluster: true });
    expect(run.violations).toEqual({});
    expect(run.kills).toContainEqual(expect.objectContaining({ target: 'nats', downMs: Infinity }));
  },
  RUN_MS,
);

test('provisioning with no count of replicas leaves those of a cluster as they are', async () => {
  const nodes = await startCluster('the-secret-of-this-cluster');
  onTestFinished(() => Promise.all(nodes.map((node) => node.stop())));
  await using connection = await connectNats({ NATS_URL: nodes[0].url }, 'setup');
  // The nodes take a moment to offer their storage.
  await expect.poll(() => provision(connection, { replicas: 3 }).then(() => 'done'), { timeout: 40_000 }).toBe('done');
  await provision(connection, {});
  const { config } = await (await jetstreamManager(connection)).streams.info('opsgate-v1-events');
  expect(config.num_replicas).toBe(3);
});
