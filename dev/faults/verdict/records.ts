import { shownText } from '#test/fake-slack';
import { readQueues, type Queues } from '../stage/queues.ts';
import type { AuditLine, Venue } from '../stage/venue.ts';
import { marksIn } from '../traffic/errands.ts';
import { postIdOf } from '../traffic/over-slack.ts';
import type { Traffic } from '../traffic/traffic.ts';
import { hasEnded, type Visit } from '../traffic/visit.ts';

export interface Write {
  /** Undefined for a write that no errand asked for. */
  mark: string | undefined;
  at: number;
  /** Cloudflare answered 429, so it did nothing, and the write may be sent again. */
  isTurnedAway: boolean;
}

/** All that the checks go by, as plain data. */
export interface Records {
  visits: Visit[];
  /** Every request that reached Cloudflare with the write token, whatever became of it. */
  writes: Write[];
  /** The marks that the account holds in the end. */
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

export function watchWrites({ stage }: Venue): Write[] {
  const writes: Write[] = [];
  stage.cloudflare.intercept(async ({ token, body }, proceed) => {
    if (token !== 'write') return;
    const write = { mark: marksIn(body)[0], at: Date.now(), isTurnedAway: false };
    writes.push(write);
    const outcome = await proceed();
    write.isTurnedAway = typeof outcome === 'object' && outcome.status === 429;
  });
  return writes;
}

export async function gatherRecords(venue: Venue, traffic: Traffic, writes: Write[]): Promise<Records> {
  const { stage, slack } = venue;
  const queues = await readQueues(stage.env);
  await traffic.look();
  return {
    queues,
    writes: structuredClone(writes),
    visits: structuredClone(traffic.visits),
    effects: marksIn(stage.cloudflare.account.zones.map(({ records, purges }) => [records, purges])),
    posts: slack.workspace.messages.flatMap((post) =>
      post.bot_id ? { id: postIdOf(post), text: shownText(post) } : [],
    ),
    audit: Object.groupBy(await venue.auditLines(), ({ request_id }) => request_id) as Records['audit'],
    chain: await verifyChain(venue),
    crashed: stage.replicas.filter((replica) => replica.hasCrashed()).map(({ name }) => name),
  };
}

export async function verifyChain({ stage }: Venue): Promise<Records['chain']> {
  const ran = await stage.cli('audit', 'verify');
  return { isIntact: ran.code === 0, said: (ran.stdout + ran.stderr).trim() };
}

export const linesOf = ({ audit }: Records, { id = '' }: Visit): AuditLine[] => audit[id] ?? [];

export const endsIn = (lines: AuditLine[]): AuditLine[] =>
  lines.filter(({ kind, status }) => kind === 'outcome' && hasEnded(status));

/** As the API last gave it. A Slack message has no status, so a question's is that of its recorded outcome. */
export function statusOf(records: Records, visit: Visit): string {
  const recorded = endsIn(linesOf(records, visit)).at(-1)?.status;
  return visit.results.at(-1)?.status ?? (typeof recorded === 'string' ? recorded : 'working');
}
