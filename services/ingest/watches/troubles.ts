// No data, a failure and a lost grant are states of their own. Each is told once, and none is a recovery.
import type { Phrase } from '#libs/base';
import type { Judgement, News, Trouble } from './judging/judge.ts';
import { DAY_MS, MINUTE_MS } from './judging/time.ts';
import type { Run, WatchRecord } from './record.ts';

/** A zone that is quiet every night would otherwise say so every night. */
const NO_DATA_AGAIN_MS = 7 * DAY_MS;

type Standing = Pick<WatchRecord, 'condition' | 'trouble' | 'noDataToldAt'>;

/** Where a watch stands after a run, and the bulletin that says so if people do not know yet. */
export function standingAfter(
  record: WatchRecord,
  run: Run,
  { trouble, isFiring }: Judgement,
): { standing: Standing; notice?: News } {
  const { watch, reading, load, trouble: earlier, noDataToldAt = -Infinity } = record;
  const id = `${run.id}-standing`;
  if (!trouble) {
    const standing = { condition: isFiring ? 'firing' : 'quiet', trouble: undefined } as const;
    // A report shows by itself that it runs.
    if (!earlier?.isTold || watch.rule.kind === 'report') return { standing };
    return {
      standing,
      notice: { id, tone: 'news', answer: { headline: readsAgain(watch.id)[watch.language], reading } },
    };
  }

  const { kind, isPartial = false } = trouble;
  const { runs, isTold } =
    earlier?.kind === kind && earlier.isPartial === isPartial ? earlier : { runs: 0, isTold: false };
  // A frequent watch tries again within minutes, so one failure is no news.
  const isSingle = kind === 'failing' && runs === 0 && load.shortestMs <= 15 * MINUTE_MS;
  const isHabit =
    kind === 'no_data' && record.condition !== 'firing' && run.plannedAt - noDataToldAt < NO_DATA_AGAIN_MS;
  const isNews = !isTold && !isSingle && !isHabit;
  const standing = { condition: kind, trouble: { kind, isPartial, runs: runs + 1, isTold: isTold || isNews } };
  if (!isNews) return { standing };
  const answer = {
    // Whoever has lost a grant may no longer see what the watch is about.
    reading: kind === 'denied' ? undefined : reading,
    headline: sayTrouble(kind, watch.id)[watch.language],
    paragraphs: [trouble.reason],
  };
  return {
    standing: { ...standing, ...(kind === 'no_data' && { noDataToldAt: run.plannedAt }) },
    notice: { id, tone: 'trouble', answer },
  };
}

function sayTrouble(kind: Trouble['kind'], id: string): Phrase {
  return {
    no_data: {
      en: `Watch ${id} has no data to judge. It keeps looking.`,
      ko: `감시 ${id}: 판단할 데이터가 없습니다. 계속 확인합니다.`,
    },
    failing: {
      en: `Watch ${id} could not read all that it needs. It keeps trying, and will not repeat this.`,
      ko: `감시 ${id}: 필요한 내용을 모두 조회하지 못했습니다. 계속 시도하며, 이 알림은 반복하지 않습니다.`,
    },
    denied: {
      en: `Watch ${id} cannot run, because its owner or its place has lost a grant. Whoever edits it becomes its owner.`,
      ko: `감시 ${id}: 소유자나 게시 위치의 권한이 없어 실행할 수 없습니다. 감시를 수정하는 사람이 새 소유자가 됩니다.`,
    },
  }[kind];
}

const readsAgain = (id: string): Phrase => ({
  en: `Watch ${id} can read and judge again.`,
  ko: `감시 ${id}: 다시 조회하고 판단할 수 있습니다.`,
});
