import type { DemoCloudflare } from '#demo';
import { shownText } from '#test/slack/server';
import { readQueues, type Queues } from '../deployment/queues.ts';
import type { AuditLine, Testbed } from '../deployment/testbed.ts';
import { marksIn } from '../traffic/scenarios.ts';
import { readPostId } from '../traffic/over-slack.ts';
import type { Traffic } from '../traffic/traffic.ts';
import { hasEnded, type Transcript } from '../traffic/transcript.ts';

export interface Write {
  /** Undefined for a write that no scenario asked for. */
  mark: string | undefined;
  at: number;
  /** Cloudflare answered 429, so it did nothing, and the write may be sent again. */
  isRateLimited: boolean;
}

/** All that happened in a run. It is plain data, so that it can be saved, and so that tests can corrupt a copy. */
export interface Records {
  transcripts: Transcript[];
  /** Every request that reached Cloudflare with the write token, whatever became of it. */
  writes: Write[];
  /** The marks of the writes that took effect, as found in the account at the end. */
  effects: string[];
  /** Every message of opsgate's in Slack. */
  posts: { id: string | undefined; text: string }[];
  /** By request, oldest first. */
  audit: Record<string, AuditLine[]>;
  /** What `opsgate audit verify` said. */
  chain: { isIntact: boolean; said: string };
  queues: Queues;
  /** Replicas that ended with nobody killing them. */
  crashed: string[];
}

/** Returns a list that grows with every write that reaches Cloudflare. */
export function watchWrites(cloudflare: Pick<DemoCloudflare, 'intercept'>): Write[] {
  const writes: Write[] = [];
  cloudflare.intercept(async ({ token, body }, proceed) => {
    if (token !== 'write') return;
    const write = { mark: marksIn(body)[0], at: Date.now(), isRateLimited: false };
    writes.push(write);
    const outcome = await proceed();
    write.isRateLimited = typeof outcome === 'object' && outcome.status === 429;
  });
  return writes;
}

export async function collectRecords(testbed: Testbed, traffic: Traffic, writes: Write[]): Promise<Records> {
  const { deployment, slack } = testbed;
  const queues = await readQueues(deployment.env);
  await traffic.refresh();
  return {
    queues,
    writes: structuredClone(writes),
    transcripts: structuredClone(traffic.transcripts),
    effects: marksIn(deployment.cloudflare.account.zones.map(({ records, purges }) => [records, purges])),
    posts: slack.workspace.messages.flatMap((post) =>
      post.bot_id ? { id: readPostId(post), text: shownText(post) } : [],
    ),
    audit: Object.groupBy(await testbed.auditLines(), ({ request_id }) => request_id) as Records['audit'],
    chain: await verifyChain(testbed),
    crashed: deployment.replicas.filter((replica) => replica.hasCrashed()).map(({ name }) => name),
  };
}

export async function verifyChain({ deployment }: Testbed): Promise<Records['chain']> {
  const ran = await deployment.cli('audit', 'verify');
  return { isIntact: ran.code === 0, said: (ran.stdout + ran.stderr).trim() };
}

export const auditLinesFor = ({ audit }: Records, { id = '' }: Transcript): AuditLine[] => audit[id] ?? [];

export const finalOutcomes = (lines: AuditLine[]): AuditLine[] =>
  lines.filter(({ kind, status }) => kind === 'outcome' && hasEnded(status));

/** A request's status, as the HTTP API last gave it. A question in Slack has none there, so its audit event is used. */
export function latestStatus(records: Records, transcript: Transcript): string {
  const recorded = finalOutcomes(auditLinesFor(records, transcript)).at(-1)?.status;
  return transcript.results.at(-1)?.status ?? (typeof recorded === 'string' ? recorded : 'working');
}
