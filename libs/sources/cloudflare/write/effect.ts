// What a mitigation has done since it was sent. Cloudflare is still counting the latest minutes, so a count is only a
// lower bound, and the time before is compared by shares: a falling count would prove nothing.
import type { Phrase, Window } from '#libs/base';
import { formatCount, type Condition } from '#libs/messages';
import { isoFromMillis } from '#libs/sources/kit';
import { has, is } from '../catalog/forms/datasets/declaration.ts';
import { firewall } from '../catalog/forms/datasets/firewall.ts';
import { traffic } from '../catalog/forms/datasets/traffic.ts';
import type { Counts } from '../catalog/forms/measure/counts.ts';
import { percentOf, whyUnread } from './impact.ts';
import type { LiveState } from './live-state.ts';
import type { Reach } from './procedure.ts';

const BEFORE_MINUTES = 5;
/** With fewer requests than this, a share says little. */
const FEW_REQUESTS = 30;

type Seen = Counts<'all' | 'errors' | 'atOrigin' | 'met' | 'passed'>;

const NO_DATA: Phrase = {
  en: 'Cloudflare shows no requests to the zone since the change, so there is no telling yet whether it works.',
  ko: '변경 이후 Cloudflare에 집계된 요청이 없어 아직 효과를 알 수 없습니다.',
};
const TOO_FEW: Phrase = {
  en: 'There are too few requests to compare with the time before.',
  ko: '요청이 너무 적어 변경 전과 비교할 수 없습니다.',
};

/** `ruleId` is the rule that the step wrote, if it wrote one. */
export async function readEffect(live: LiveState, reach: Reach, ruleId: string, sentAt: number): Promise<Phrase> {
  const { zoneId, where } = reach;
  const span = (from: number, to: number): Window => ({ from: isoFromMillis(from), to: isoFromMillis(to) });
  const since = span(sentAt, Math.max(Date.now(), sentAt + 1_000));
  const stops = is('action', 'block', 'challenge');
  const kinds = {
    all: [],
    errors: [is('status', '5xx')],
    atOrigin: [has('originStatus')],
    met: where,
    passed: [...where, { ...stops, not: true }],
  };
  const stopper: Condition = reach.stopsBy === 'rule' ? is('ruleId', ruleId) : is('service', 'securityLevel');

  const [seen, stopped] = await Promise.allSettled([
    live.count(zoneId, { dataset: traffic, kinds, windows: [since, span(sentAt - BEFORE_MINUTES * 60_000, sentAt)] }),
    reach.stopsBy &&
      live.count(zoneId, {
        dataset: firewall,
        kinds: { events: [...where, stopper, stops] },
        windows: [since],
      }),
  ]);
  if (seen.status === 'rejected') return unread({ en: 'Its effect', ko: '효과를' }, seen.reason);
  if (seen.value.now.all === 0) return NO_DATA;
  const lines = [
    stopped.status === 'rejected'
      ? unread({ en: 'What it stopped', ko: '막은 요청 수를' }, stopped.reason)
      : stopped.value && sayStopped(stopped.value.now.events, seen.value.now),
    saySymptoms(seen.value),
  ].filter((line) => line !== undefined);
  return { en: lines.map(({ en }) => en).join(' '), ko: lines.map(({ ko }) => ko).join(' ') };
}

function unread(what: Phrase, error: unknown): Phrase {
  const { en, ko } = whyUnread(error);
  return { en: `${what.en} could not be read. ${en}`, ko: `${what.ko} 조회하지 못했습니다. ${ko}` };
}

function sayStopped(stopped: number, { met, passed }: Seen['now']): Phrase {
  if (stopped === 0 && met === 0) {
    return {
      en: 'It has stopped nothing so far: Cloudflare shows no request that it applies to.',
      ko: '아직 막은 요청이 없습니다. 대상이 되는 요청이 Cloudflare에 집계되지 않았습니다.',
    };
  }
  const [count, matching, through] = [stopped, met, passed].map(formatCount);
  const did =
    stopped === 0
      ? { en: 'It has stopped nothing so far.', ko: '아직 막은 요청이 없습니다.' }
      : {
          en: `It has blocked or challenged about ${count} requests so far.`,
          ko: `지금까지 요청 약 ${count}건을 차단하거나 챌린지했습니다.`,
        };
  if (met === 0) return did;
  // An earlier rule takes the credit for what it stops, so the two counts need not add up.
  return {
    en: `${did.en} Of the ${matching} that it applies to, ${passed === 0 ? 'none' : through} got through this and the zone's other protections.`,
    ko: `${did.ko} 대상 요청 ${matching}건 중 존의 다른 보안 설정까지 거쳐 통과한 것은 ${through}건입니다.`,
  };
}

function saySymptoms({ now, before }: Seen): Phrase {
  if (Math.min(now.all, before.all) < FEW_REQUESTS) return TOO_FEW;
  const moved = (kind: keyof Seen['now']): string =>
    `${percentOf(before[kind], before.all)} → ${percentOf(now[kind], now.all)}`;
  return {
    en: `From the ${BEFORE_MINUTES} minutes before to the time since, the share of the zone's requests that the origin answers went ${moved('atOrigin')}, and the 5xx rate ${moved('errors')}, by Cloudflare's samples.`,
    ko: `변경 전 ${BEFORE_MINUTES}분과 비교하면 존 요청 중 오리진이 응답한 비율은 ${moved('atOrigin')}, 5xx 에러율은 ${moved('errors')}입니다(Cloudflare 표본 기준).`,
  };
}
