// Moves a watch on: it claims the run that is due, sends its read, and concludes it when the reply is there. A timer and
// a reply both call `advance`, on any replica and any number of times. Each step is safe to repeat, and is stored only if
// no other came between.
import { isFinal, type Reply, type Watch } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Results } from '../results/results.ts';
import { asItself, recordAction } from './audit.ts';
import { occasionOf, type Conclude, type Concluded } from './conclude.ts';
import { JUDGES } from './judging/index.ts';
import { iso, MINUTE_MS } from './judging/time.ts';
import type { Reads } from './reads.ts';
import type { Run, WatchRecord } from './record.ts';
import { latestRun, nextRun } from './schedule.ts';
import type { Stored, WatchStore } from './store.ts';
import type { Tell } from './tell.ts';

/** A reply moves its watch on at once. The timer looks for it after this long, in case that was lost. */
const LOOK_AGAIN_MS = { prompt: MINUTE_MS, unhurried: 10 * MINUTE_MS };
/** Unhurried watches start a little apart, so that a thousand at nine o'clock slow no question. */
const SPREAD = { stepMs: 250, steps: 240 };
/** An incomplete read whose calls waited this long was cut short by the quota. It goes on from what the source kept. */
const CONTINUE = { waitedMs: 2 * MINUTE_MS, times: 3 };
/** How long the replica that claims a run has to send it, before another takes over. */
const CLAIM_MS = 10_000;
/** More steps than one call can need. If others keep coming between, the timer goes on from there. */
const MAX_STEPS = 8;

interface RunnerOptions extends Pick<Service, 'now' | 'trail'> {
  store: WatchStore;
  results: Pick<Results, 'read' | 'has'>;
  reads: Reads;
  conclude: Conclude;
  tell: Tell;
}

export const runId = ({ id }: Watch, at: number): string => `${id}-${iso(at).replaceAll(/\.000|[-:.]/g, '')}`;

/** When the timer should next look at a watch. */
export function wakeAt({ watch, load, due, run }: WatchRecord): number | undefined {
  if (run) return 0;
  if (due === undefined) return watch.schedule.until ? Date.parse(watch.schedule.until) : undefined;
  return due + (load.pace === 'prompt' ? 0 : (Number(watch.id.slice(1)) % SPREAD.steps) * SPREAD.stepMs);
}

export function createRunner({
  store,
  results,
  reads,
  conclude,
  tell,
  trail,
  now,
}: RunnerOptions): (id: string) => Promise<unknown> {
  const save = (stored: Stored, { record, memory }: Concluded, at = wakeAt(record)): Promise<Stored | undefined> =>
    store.replace(stored, { record, memory, wakeAt: at });

  /** Each step returns whether the watch now has to wait. */
  async function start(stored: Stored): Promise<boolean> {
    const { watch, due } = stored.record;
    const at = wakeAt(stored.record);
    if (at === undefined || at > now()) return !!(await save(stored, stored));
    if (due === undefined) return end(stored);
    const plannedAt = latestRun(watch.schedule, due, now());
    const run = {
      id: runId(watch, plannedAt),
      plannedAt,
      startedAt: now(),
      ...(plannedAt > due && { missedFrom: due }),
    };
    const next = nextRun(watch.schedule, plannedAt);
    const record: WatchRecord = { ...stored.record, watch: { ...watch, state: { kind: 'active' } }, run, due: next };
    await save(stored, { record }, now() + CLAIM_MS);
    return false;
  }

  async function carryOn(stored: Stored, run: Run): Promise<boolean> {
    const { record } = stored;
    const { watch, load } = record;
    const wait = async (): Promise<boolean> => !!(await save(stored, stored, now() + LOOK_AGAIN_MS[load.pace]));
    const reply = await results.read(run.id);
    if (reply && !isFinal(reply)) return wait();

    const finish = async (concluded: Concluded): Promise<boolean> => {
      const done = { ...concluded.record, run: undefined, lastRunAt: run.plannedAt, wasAsleep: undefined };
      return !!(await save(stored, { ...concluded, record: done }));
    };
    const verdict = await reads.rights(watch);
    if (verdict.kind === 'refused') return finish(await conclude.denied(record, run, verdict));
    const memory = await store.memory(watch.id);
    if (reply && !ranOutOfTime(record, run, reply))
      return finish(await conclude.answered(record, run, memory, reply, verdict.asker));

    // A result can also have been dropped, to make room for newer ones of its owner.
    if (reply || ((await results.has(run.id)) && !(await results.read(run.id)))) {
      const continued = (run.continued ?? 0) + 1;
      const id = `${runId(watch, run.plannedAt)}-part${continued + 1}`;
      await save(stored, { record: { ...record, run: { ...run, id, continued } } });
      return false;
    }
    const read = JUDGES[watch.rule.kind].read(occasionOf(record, run.plannedAt, memory));
    await reads.send(watch, verdict.asker, { id: run.id, read, at: run.plannedAt, pace: load.pace });
    return wait();
  }

  function ranOutOfTime({ load }: WatchRecord, { continued = 0 }: Run, { evidence }: Reply): boolean {
    const longestMs = evidence.calls.reduce((most, { ms }) => Math.max(most, ms), 0);
    const hasWaited = longestMs >= CONTINUE.waitedMs;
    return load.pace === 'unhurried' && !evidence.complete && hasWaited && continued < CONTINUE.times;
  }

  async function end(stored: Stored): Promise<boolean> {
    const { watch, reading } = stored.record;
    const headline = {
      en: `Watch ${watch.id} has reached its end, and is removed.`,
      ko: `감시 ${watch.id}: 종료 시각이 되어 삭제했습니다.`,
    }[watch.language];
    if ((await reads.rights(watch)).kind === 'granted')
      await tell(watch, { id: `${watch.id}-end`, tone: 'news', answer: { reading, headline } });
    await recordAction(trail, asItself(watch), 'ended', watch);
    return store.remove(stored);
  }

  return async (id) => {
    for (let step = 0; step < MAX_STEPS; step++) {
      const stored = await store.read(id);
      if (!stored) return store.timers.cancel(id);
      const { run } = stored.record;
      if (await (run ? carryOn(stored, run) : start(stored))) return;
    }
  };
}
