// The impact of a mitigation, for its card: the requests of the last hour that it would have met, and those of the same
// hour yesterday. Yesterday's decide whether it is wide, because today's may be mostly the attack.
import { setTimeout as sleep } from 'node:timers/promises';
import { OpsError, type Phrase, type Window } from '#libs/base';
import { formatCount, formatPercent, type Impact } from '#libs/messages';
import { isoFromMillis } from '#libs/sources/kit';
import { has, is } from '../catalog/forms/datasets/declaration.ts';
import { traffic } from '../catalog/forms/datasets/traffic.ts';
import type { Counts } from '../catalog/forms/measure/counts.ts';
import type { LiveState } from './live-state.ts';
import type { Reach } from './procedure.ts';

const HOUR_MS = 3_600_000;
const WIDE_PERCENT = 1;
/** Each step costs a query, out of a quota that questions need too. */
const MAX_STEPS_READ = 20;
/** The card is needed in a hurry, and does not wait longer than this for its figures. */
const PATIENCE_MS = 5_000;

const UNREAD: Phrase = { en: 'Its impact is not known.', ko: '영향을 알 수 없습니다.' };
const REASONS = {
  slow: { en: 'Cloudflare did not answer in time.', ko: 'Cloudflare가 제때 응답하지 않았습니다.' },
  many: {
    en: `It is read for a plan's first ${MAX_STEPS_READ} steps only.`,
    ko: `계획의 처음 ${MAX_STEPS_READ}단계까지만 조회합니다.`,
  },
  withheld: {
    en: "The zone's plan leaves a field that this needs out of its analytics.",
    ko: '이 존의 플랜은 여기에 필요한 항목의 분석을 제공하지 않습니다.',
  },
  unsearchable: {
    en: "Cloudflare's analytics cannot be searched for exactly this.",
    ko: 'Cloudflare 분석에서는 이 조건만 정확히 검색할 수 없습니다.',
  },
  other: { en: "Cloudflare's answer could not be read.", ko: 'Cloudflare의 응답을 해석하지 못했습니다.' },
};

type Met = Counts<'all' | 'met' | 'blocked' | 'bots'>;

export function whyUnread(error: unknown): Phrase {
  if (!(error instanceof OpsError)) return REASONS.other;
  // These two errors give advice on rewording a question, which is of no use here.
  if (error.code === 'cloudflare_plan') return REASONS.withheld;
  return error.code === 'form_unanswerable' ? REASONS.unsearchable : error.phrase;
}

function countMet(live: LiveState, { zoneId, where }: Reach, asOf: number): Promise<Met> {
  const hourUntil = (end: number): Window => ({ from: isoFromMillis(end - HOUR_MS), to: isoFromMillis(end) });
  return live.count(zoneId, {
    dataset: traffic,
    kinds: { all: [], met: where, blocked: [...where, is('action', 'block')], bots: [...where, has('bot')] },
    windows: [hourUntil(asOf), hourUntil(asOf - 24 * HOUR_MS)],
  });
}

/** `earlier` is what the plan's earlier mitigations meet. Many narrow steps in one zone must not pass for a narrow plan. */
export async function readImpact(live: LiveState, reach: Reach, earlier: Reach[], asOf: number): Promise<Impact> {
  const impact = (text: Phrase, found: (Phrase | false)[]): Impact => ({
    text,
    wide: reach.wide === 'never' ? [] : [reach.wide, ...found].filter((reason) => typeof reason === 'object'),
  });
  const unread = ({ en, ko }: Phrase): Impact =>
    impact(
      {
        en: `The traffic that this would meet could not be read. ${en}`,
        ko: `대상 트래픽을 조회하지 못했습니다. ${ko}`,
      },
      [UNREAD],
    );
  if (earlier.length >= MAX_STEPS_READ) return unread(REASONS.many);

  try {
    const neighbours = earlier.filter(({ zoneId, wide }) => zoneId === reach.zoneId && wide !== 'never');
    const reading = Promise.all([reach, ...neighbours].map((each) => countMet(live, each, asOf)));
    const [own, ...others] = await Promise.race([reading, sleep(PATIENCE_MS, [], { ref: false })]);
    if (!own) return unread(REASONS.slow);
    if (reach.where.length === 0) return impact(sayAll(own), []);
    return impact(sayMet(own), [overShare(own, others), meetsBots(own)]);
  } catch (error) {
    return unread(whyUnread(error));
  }
}

export const percentOf = (part: number, whole: number): string => formatPercent((100 * part) / whole);

function sayCount({ met, all }: Met['now']): Phrase {
  if (all === 0) return { en: 'none (the zone had no requests)', ko: '0건(존에 요청 없음)' };
  if (met === 0) return { en: `none of ${formatCount(all)} requests`, ko: `요청 ${formatCount(all)}건 중 0건` };
  return {
    en: `${formatCount(met)} of ${formatCount(all)} requests (${percentOf(met, all)})`,
    ko: `요청 ${formatCount(all)}건 중 ${formatCount(met)}건(${percentOf(met, all)})`,
  };
}

function sayAll({ now, before }: Met): Phrase {
  const [today, yesterday] = [formatCount(now.all), formatCount(before.all)];
  return {
    en: `It meets every request: ${today} in the last hour, and ${yesterday} in the same hour yesterday.`,
    ko: `모든 요청이 대상입니다. 지난 1시간에는 ${today}건, 어제 같은 시간에는 ${yesterday}건이었습니다.`,
  };
}

function sayMet({ now, before }: Met): Phrase {
  const [today, yesterday] = [sayCount(now), sayCount(before)];
  const blocked = now.blocked > 0 && formatCount(now.blocked);
  return {
    en: `It would have met ${today.en} in the last hour, and ${yesterday.en} in the same hour yesterday.${blocked ? ` Of the last hour's, ${blocked} were already blocked.` : ''}`,
    ko: `지난 1시간에는 ${today.ko}, 어제 같은 시간에는 ${yesterday.ko}이 대상입니다.${blocked ? ` 지난 1시간의 대상 중 ${blocked}건은 이미 차단되었습니다.` : ''}`,
  };
}

function overShare({ before: { met, all } }: Met, others: Met[]): Phrase | false {
  const isOver = (count: number): boolean => 100 * count > WIDE_PERCENT * all;
  if (isOver(met)) {
    return {
      en: `It meets over ${WIDE_PERCENT}% of yesterday's requests.`,
      ko: `어제 요청의 ${WIDE_PERCENT}%를 넘게 차지합니다.`,
    };
  }
  return (
    isOver(others.reduce((sum, { before }) => sum + before.met, met)) && {
      en: `With the earlier steps, it meets over ${WIDE_PERCENT}% of yesterday's requests.`,
      ko: `앞 단계와 합치면 어제 요청의 ${WIDE_PERCENT}%를 넘게 차지합니다.`,
    }
  );
}

function meetsBots({ now, before }: Met): Phrase | false {
  const count = formatCount(now.bots + before.bots);
  return (
    now.bots + before.bots > 0 && {
      en: `It meets verified bots, such as search engines and monitors: ${count} of those requests.`,
      ko: `검색 엔진이나 모니터링 같은 확인된 봇의 요청 ${count}건이 포함됩니다.`,
    }
  );
}
