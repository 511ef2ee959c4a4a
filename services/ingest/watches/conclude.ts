// Ends a run: it judges the reply and tells people. Only then may the caller store the new memory, so a crash in between
// loses no news.
import { OpsError } from '#libs/base';
import { sourcesUsed, type Asker, type Place, type Reply, type Watch } from '#libs/messages';
import type { Refusal } from '../bulletins/rights.ts';
import { JUDGES } from './judging/index.ts';
import type { Judgement, News, Occasion } from './judging/judge.ts';
import type { Memory } from './judging/memory.ts';
import { FIRST_LOOK, formOf } from './judging/subject.ts';
import { costOf, usualCost } from './quota.ts';
import type { Reads } from './reads.ts';
import type { Run, WatchRecord } from './record.ts';
import type { Tell } from './tell.ts';
import { standingAfter } from './troubles.ts';

/** The request for a breach's first look has the id of the breach's bulletin, and then this. */
const LOOK = '-look';

export interface Concluded {
  record: WatchRecord;
  memory?: Memory | undefined;
}

export interface Conclude {
  answered(record: WatchRecord, run: Run, memory: Memory, reply: Reply, asker: Asker): Promise<Concluded>;
  denied(record: WatchRecord, run: Run, refusal: Refusal): Promise<Concluded>;
  /** Posts a first look under its breach. Any other reply is passed over. */
  showLook(watch: Watch, reply: Reply): Promise<void>;
}

export function occasionOf(
  { watch, reading, load, lastRunAt, wasAsleep, trouble }: WatchRecord,
  at: number,
  memory: Memory,
): Occasion {
  const isFresh = lastRunAt === undefined || wasAsleep === true;
  const gapMs = isFresh ? load.shortestMs : Math.max(0, at - lastRunAt);
  // It also covers the time of the runs that failed.
  const sinceMs = gapMs + (trouble?.kind === 'failing' && !trouble.isPartial ? trouble.runs * load.shortestMs : 0);
  return { watch, reading, memory, at, sinceMs, isFresh };
}

export function judgeReply(occasion: Occasion, { status, data, answer, evidence, request }: Reply): Judgement {
  if (status !== 'answered') return { news: [], trouble: { kind: 'failing', reason: answer.headline } };
  try {
    return JUDGES[occasion.watch.rule.kind].judge(occasion, { id: request.id, data, answer, evidence });
  } catch (error) {
    // A reply that cannot be judged now never can be, and must not hold up the runs after it.
    const phrase = error instanceof OpsError ? error.phrase : UNEXPECTED;
    return { news: [], trouble: { kind: 'failing', reason: phrase[occasion.watch.language] } };
  }
}

const UNEXPECTED = {
  en: 'The result does not have the shape that this kind of watch needs.',
  ko: '결과의 형태가 이 종류의 감시에 맞지 않습니다.',
};

export function createConclude(reads: Reads, tell: Tell, now: () => number): Conclude {
  async function lookInto(watch: Watch, asker: Asker, { id }: News): Promise<void> {
    const { form, subject } = formOf(watch.read) ?? {};
    if (subject?.kind !== 'dataset' || subject.scope !== 'zone') return;
    const read = { form: { of: FIRST_LOOK, scope: form?.scope } };
    await reads.send(watch, asker, { id: id + LOOK, read, at: now(), pace: 'prompt' });
  }

  return {
    async answered(record, run, memory, reply, asker) {
      const judgement = judgeReply(occasionOf(record, run.plannedAt, memory), reply);
      const watch = { ...record.watch, sources: [...new Set([...record.watch.sources, ...sourcesUsed(reply)])] };
      const { standing, notice } = standingAfter(record, run, judgement);
      if (notice) await tell(watch, notice, run);
      for (const news of judgement.news) {
        await tell(watch, news, run);
        if (news.wantsLook) await lookInto(watch, asker, news);
      }
      const cost = costOf(reply);
      const load = { ...record.load, perRun: usualCost(cost, record.lastCost) };
      const measured = reply.status === 'answered' && { load, lastCost: cost };
      return { record: { ...record, ...standing, ...measured, watch }, memory: judgement.memory };
    },

    async denied(record, run, { about, reason }) {
      const { watch } = record;
      const trouble = { kind: 'denied', reason: reason[watch.language] } as const;
      const { standing, notice } = standingAfter(record, run, { news: [], trouble });
      const place = about === 'place' ? ownPlace(watch) : watch.place;
      if (notice) await tell({ ...watch, sources: [] }, notice, undefined, place);
      return { record: { ...record, ...standing } };
    },

    async showLook(watch, { request: { id, asOf }, answer }) {
      if (!id.endsWith(LOOK) || asOf < watch.since || (await reads.rights(watch)).kind === 'refused') return;
      const run = { id, plannedAt: Date.parse(asOf), startedAt: Date.parse(asOf) };
      await tell(watch, { id, under: id.slice(0, -LOOK.length), tone: 'news', answer, showsReply: true }, run);
    },
  };
}

/** Where the owner is told, when the watch's own place may no longer be posted to. */
function ownPlace({ owner }: Watch): Place {
  const [kind, user = ''] = owner.split(':');
  return kind === 'slack' ? { kind: 'direct', user } : { kind: 'console', owner };
}
