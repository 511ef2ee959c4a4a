import { EventEmitter } from 'node:events';
import { openVenue, type Venue } from './stage/venue.ts';
import { openTraffic } from './traffic/traffic.ts';
import { killAtRandom, type Kill } from './trouble/kills.ts';
import { createMischief, type Mischief } from './trouble/mischief.ts';
import { watchWrites } from './verdict/records.ts';
import { awaitVerdict, type Verdict } from './verdict/verdict.ts';

export interface RunOptions {
  seed: number;
  questions: number;
  changes: number;
  perSecond: number;
  cluster: boolean;
  /** How often each kind of process is killed, and the disk filled. */
  kills: number;
  maxDownMs: number;
  faultRate: number;
  hangMs: number;
  ttlMs: number;
  /** Before each of Slack's three redeliveries. */
  redeliveriesMs: number[];
  /** For all to end, after the last fault. */
  patienceMs: number;
}

/** Slack's own pauses, and hangs that outlast every timeout. */
export const LONG = {
  questions: 2_000,
  changes: 200,
  perSecond: 8,
  kills: 8,
  maxDownMs: 10_000,
  faultRate: 0.05,
  hangMs: 40_000,
  ttlMs: 60_000,
  redeliveriesMs: [0, 60_000, 300_000],
  patienceMs: 480_000,
};

export const SHORT: typeof LONG = {
  questions: 60,
  changes: 24,
  perSecond: 6,
  kills: 1,
  maxDownMs: 1_000,
  faultRate: 0.04,
  hangMs: 2_000,
  ttlMs: 25_000,
  redeliveriesMs: [0, 2_000, 8_000],
  patienceMs: 150_000,
};

/** Its venue stays up until it is disposed of. */
export interface Run extends Verdict, AsyncDisposable {
  venue: Venue;
  kills: Kill[];
  pranks: Mischief['counts'];
}

export async function runFaults(options: RunOptions): Promise<Run> {
  const { seed, perSecond, kills: rounds, maxDownMs, faultRate, hangMs } = options;
  await using stack = new AsyncDisposableStack();
  const mischief = createMischief({ seed, rate: faultRate, hangMs });
  const venue = stack.use(await openVenue({ ...options, smallDisk: !options.cluster, model: mischief.model }));
  const { stage, slack, errands } = venue;
  using traffic = await openTraffic(stage.api, slack, options.redeliveriesMs);

  const writes = watchWrites(venue);
  const moments = watchMoments(venue);
  stage.cloudflare.intercept(mischief.cloudflare);
  mischief.beset(slack);

  const durationMs = (errands.length / perSecond) * 1000;
  mischief.start();
  const [kills] = await Promise.all([
    killAtRandom(stage, { seed, durationMs, rounds, maxDownMs, moments }),
    traffic.send(errands, perSecond),
  ]);
  mischief.stop();

  const verdict = await awaitVerdict(venue, traffic, writes, options.patienceMs);
  const held = stack.move();
  return { ...verdict, venue, kills, pranks: mischief.counts, [Symbol.asyncDispose]: () => held.disposeAsync() };
}

/** A death hurts most between a write or a post and the record of it, which a blind kill would seldom hit. */
function watchMoments({ stage, slack }: Venue): EventEmitter {
  const moments = new EventEmitter();
  stage.cloudflare.intercept(({ token }) => {
    for (const target of token === 'write' ? ['approval', 'redis', 'nats', 'disk'] : ['query']) moments.emit(target);
  });
  slack.onPost(() => moments.emit('ingest'));
  return moments;
}
