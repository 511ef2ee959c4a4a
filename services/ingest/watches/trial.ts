// Tries a watch before it is stored. That shows whether its read works and what it costs, and takes its baseline.
import { OpsError, type Phrase } from '#libs/base';
import { isFinal, sourcesUsed, type Asker, type Reply, type Watch, type WatchRead } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Results } from '../results/results.ts';
import { judgeReply, occasionOf } from './conclude.ts';
import { figureOf, lacksFigure, noFigure } from './judging/figure.ts';
import { JUDGES } from './judging/index.ts';
import type { Memory } from './judging/memory.ts';
import { sourceOf } from './judging/subject.ts';
import { countBreaches, lastWeekForms } from './judging/threshold.ts';
import { costOf } from './quota.ts';
import type { Reads } from './reads.ts';
import type { WatchRecord } from './record.ts';
import { runId } from './runner.ts';

const SLOW = {
  en: 'Its trial read has not finished. If the read fails, the first run will say so.',
  ko: '시험 조회가 아직 끝나지 않았습니다. 조회에 실패하면 첫 실행에서 알려 드립니다.',
};
const UNTRIED = {
  en: 'The program did not finish its trial run in time, so I cannot tell what it reads. Try again, or narrow it.',
  ko: '프로그램의 시험 실행이 제시간에 끝나지 않아 무엇을 조회하는지 알 수 없습니다. 다시 시도하거나 범위를 좁혀 주세요.',
};
const NO_LAST_WEEK = {
  en: 'The last week could not be read, so I cannot say how often this would have fired.',
  ko: '지난 일주일의 데이터를 조회하지 못해, 몇 번 울렸을지는 알 수 없습니다.',
};

export interface Tried {
  record: WatchRecord;
  /** Set if the trial took a baseline. */
  memory: Memory | undefined;
  isWhole: boolean;
  firedLastWeek: number | undefined;
  notices: Phrase[];
}

/** Throws the reason if the read cannot work. */
export type Trial = (record: WatchRecord, asker: Asker) => Promise<Tried>;

interface TrialOptions extends Pick<Service, 'now' | 'timings'> {
  results: Pick<Results, 'waitFor'>;
  reads: Reads;
}

export function createTrial({ results, reads, now, timings }: TrialOptions): Trial {
  return async (record, asker) => {
    const { watch } = record;
    const [at, signal] = [now(), AbortSignal.timeout(timings.ingest.trialMs)];
    async function attempt(read: WatchRead, index: number): Promise<Reply | undefined> {
      const id = `${runId(watch, at)}-trial${index || ''}`;
      await reads.send(watch, asker, { id, read, at, pace: 'trial' });
      const reply = await results.waitFor(id, signal);
      return reply && isFinal(reply) ? reply : undefined;
    }
    const occasion = occasionOf(record, at, {});
    const past = watch.rule.kind === 'threshold' ? lastWeekForms(watch, at).map((form) => ({ form })) : [];
    const [reply, ...lastWeek] = await Promise.all([JUDGES[watch.rule.kind].read(occasion), ...past].map(attempt));
    requireWorkable(watch, reply);

    const isWhole = (each: Reply | undefined): each is Reply => each?.status === 'answered' && each.evidence.complete;
    const hasPast = past.length > 0 && lastWeek.every(isWhole);
    const { memory, trouble } = reply ? judgeReply(occasion, reply) : {};
    const sources = [...new Set([...watch.sources, ...(reply ? sourcesUsed(reply) : [])])];
    const load = { ...record.load, perRun: reply ? costOf(reply) : record.load.perRun };
    return {
      record: { ...record, watch: { ...watch, sources }, load },
      memory: memory?.baseline && memory,
      isWhole: isWhole(reply),
      firedLastWeek: hasPast
        ? countBreaches(
            watch,
            lastWeek.map((each) => each?.data),
          )
        : undefined,
      notices: [
        ...(reply ? [] : [SLOW]),
        ...(trouble ? [{ en: trouble.reason, ko: trouble.reason }] : []),
        ...(past.length > 0 && !hasPast ? [NO_LAST_WEEK] : []),
      ],
    };
  };
}

/** A source that is down, or has no quota left just now, is no reason to refuse a watch. A program must have run. */
function requireWorkable({ read, rule }: Watch, reply: Reply | undefined): void {
  const isProgram = sourceOf(read) === undefined;
  if (!reply && isProgram) throw new OpsError(UNTRIED, { code: 'watch_untried', failure: 'refused' });
  if (!reply) return;
  const { status, answer, evidence, data } = reply;
  if (status === 'answered') {
    if (rule.kind === 'threshold' && lacksFigure(figureOf(read, rule), data)) throw noFigure();
    return;
  }
  if (status === 'failed' && !isProgram && evidence.calls.some(({ outcome }) => outcome === 'failed')) return;
  throw new OpsError(answer.headline, { code: 'watch_unreadable', failure: status === 'clarify' ? status : 'refused' });
}
