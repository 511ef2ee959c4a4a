// The traffic's part of a timeline: a first look at the period, and what that look leaves unsaid.
import type { Phrase } from '#libs/base';
import type { Form } from '#libs/messages';
import type { Examination } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { readOptionalPart } from '../../../kit/scan.ts';
import { listed, readableName } from '../../../kit/wording.ts';
import type { FormScope } from '../../scope.ts';
import { examine } from '../first-look/examine.ts';
import { hostsIn } from '../first-look/next-steps.ts';

/** A first look finds onsets in the three worst zones. A timeline is meant to be whole, so it looks at this many more. */
const MAX_FURTHER_ZONES = 3;
const TRAFFIC = { en: 'unusual traffic', ko: '트래픽 이상' };

/** When Cloudflare is down or the quota is spent, a fleet's traffic takes minutes. The alerts must not wait for that. */
const WAIT_SECONDS = 45;
const TOO_SLOW = {
  en: `Unusual traffic is left out, because it could not be read in ${WAIT_SECONDS} seconds. Try again, or name a zone.`,
  ko: `트래픽을 ${WAIT_SECONDS}초 안에 조회하지 못해 트래픽 이상은 빠져 있습니다. 다시 시도하거나 존을 지정해 주세요.`,
};

/** Returns null if the traffic cannot be read in time. The calls that are left end with the request. */
export async function examineTraffic(api: CloudflareApi, form: Form): Promise<Examination | null> {
  const late = Promise.withResolvers<null>();
  const timer = setTimeout(() => {
    api.run.incomplete(TOO_SLOW);
    late.resolve(null);
  }, WAIT_SECONDS * 1_000);
  try {
    return await Promise.race([examineZones(api, form), late.promise]);
  } finally {
    clearTimeout(timer);
  }
}

async function examineZones(api: CloudflareApi, form: Form): Promise<Examination | null> {
  const lookAt = (scope: Form['scope']): Promise<Examination | null> =>
    readOptionalPart(api, TRAFFIC, () => examine(api, { ...form, scope }));
  const look = await lookAt(form.scope);
  const further = [...new Set(look?.suspects.map(({ member }) => member))].slice(0, MAX_FURTHER_ZONES);
  const next = further.length > 0 && (await lookAt(further.flatMap((zone) => hostsIn(zone, form))));
  if (!look || !next) return look;
  const isOther = ({ member }: { member: string }): boolean => !further.includes(member);
  return {
    ...look,
    verdict: next.verdict === 'abnormal' ? 'abnormal' : look.verdict,
    findings: [...look.findings.filter(isOther), ...next.findings],
    states: [...look.states.filter(isOther), ...next.states],
    suspects: [...look.suspects.filter(isOther), ...next.suspects],
  };
}

export function gapsOf(look: Examination | null): Phrase[] {
  if (!look) return [];
  const unread = look.states.flatMap(({ state, reason }) => (state === 'unread' && reason ? [reason] : []));
  if (look.suspects.length === 0) return unread;
  const { en, ko } = listed([...new Set(look.suspects.map(({ member }) => readableName(member)))]);
  return [
    ...unread,
    {
      en: `Traffic was also unusual on ${en}, where no onset was looked for. Ask for the timeline of one zone.`,
      ko: `트래픽이 평소와 달랐지만 시작 시각을 찾지 않은 존: ${ko}. 존을 지정해 타임라인을 요청해 주세요.`,
    },
  ];
}

/** Of a fleet, some zones always have too few requests to judge. That is worth saying only if one was named. */
export function remarksOn(look: Examination | null, scope: FormScope['scope']): Phrase[] {
  const members = Map.groupBy(look?.states ?? [], ({ member }) => member);
  const quiet = [...members]
    .filter(([, states]) => states.every(({ state }) => state === 'thin'))
    .map(([name]) => readableName(name));
  if (quiet.length === 0 || (!Array.isArray(scope) && quiet.length < members.size)) return [];
  const { en, ko } = listed(quiet);
  return [
    { en: `Too few requests to judge the traffic of ${en}.`, ko: `요청이 너무 적어 트래픽을 판단하지 못한 존: ${ko}.` },
  ];
}
