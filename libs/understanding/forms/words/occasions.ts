// People say what happened at a time before they give it: "since the deploy at 14:00", "광고 나간 21:50~22:20" (when the ad
// aired). The time says all that the occasion does, so the occasion is taken out. A time zone is brought to its time.
import { findTimePhrases } from '#libs/forms';

/** Things that a team does at a known time: a deployment, a cut-over, a launch, an outage and so on. */
const EVENT = 'deploy\\w*|release|launch|push|change|cutover|rollout';
const KOREAN_EVENT = '(?:배포|전환|오픈|출시|점검|푸시|발송|장애|이전|작업|롤백)(?:한|하고|된)?';
/** What the team did, as a clause that describes a time: sent, aired, opened, switched, put up. */
const KOREAN_DEED = '보낸|나간|바꾼|올린|(?:발송|배포|오픈|방송|출시|전환|시작)한';
/** A name for some days: a sale, a launch or a holiday, and then its period, its first day or the like. */
const KOREAN_DAYS = String.raw`(?<![가-힣\w])(?:(?:(?:세일|행사|오픈|출시|설날?|추석|[가-힣]{2,3}[절날]) ?){1,2}(?:기간|첫날|당일|연휴)|연휴)`;

/** Each finds an occasion. Its time must begin the group `time`, and only brackets are a part of the match. */
const OCCASIONS = [
  // "Since the deploy at 14:00", "since the freeze started Friday".
  /(?<=\b(?:since|after) )(?:the|we|it) (?:[a-z]+ ){1,3}?(?:at |on |(?<=(?:started|began) ))(?=(?<time>.+))/gi,
  // "Since the release (the 12th)", "on Black Friday (Nov 28)". In "on mobile (last week)", the word narrows.
  /(?<=\b(?:since|after) )(?:[a-z]+ ){1,3}\((?<time>[^()]{1,40})\)/gi,
  /(?<=\b(?:on|over|during) )(?:[A-Z][a-z]+ ){2,3}\((?<time>[^()]{1,40})\)/g,
  // A deed describes a time of day. In "봇이 보낸 오늘 요청" (today's requests that bots sent), it describes the requests.
  new RegExp(
    String.raw`(?<![가-힣\w])(?:[A-Z가-힣]{2,6}(?<![이가서]) ){1,2}(?:${KOREAN_DEED}) (?=(?<time>(?:[가-힣]{2} ){0,2}\d\d?[시:].*))`,
    'g',
  ),
  new RegExp(String.raw`${KOREAN_DAYS} ?\((?<time>[^()]{1,40})\)`, 'g'),
  new RegExp(String.raw`${KOREAN_DAYS} (?=(?<time>.+))`, 'g'),
];

/** The occasion may follow its time too: "since the 14:00 deploy", "14시 배포 이후". */
const AFTER_ITS_TIME: [loose: RegExp, plain: string][] = [
  [new RegExp(String.raw`\b(since|after) the (\d\d?(?::\d\d|[ap]m)) (?:${EVENT})\b`, 'gi'), '$1 $2'],
  [new RegExp(String.raw`(?<=\d시|\d분|:\d\d)에? ${KOREAN_EVENT} (?=이?후|뒤|부터)`, 'g'), ' '],
];

export function withoutOccasions(text: string): string {
  const plain = AFTER_ITS_TIME.reduce((said, [loose, wording]) => said.replace(loose, wording), text);
  return OCCASIONS.reduce((said, occasion) => said.replace(occasion, timeAlone), plain);
}

/** The last thing that `replace` passes is the named groups. */
function timeAlone(occasion: string, ...match: unknown[]): string {
  const { time } = match.at(-1) as { time: string };
  if (!beginsWithMoment(time)) return occasion;
  return occasion.endsWith(')') ? time : '';
}

/** A day or a time of day. A bare "9" is one only here, and "the last hour" is counted from now. */
function beginsWithMoment(text: string): boolean {
  const [first] = findTimePhrases(text);
  const isNamed = first?.start === 0 && first.kind === 'period' && !/^(?:last \d|now|recently)/.test(first.past ?? '');
  return isNamed || /^\d\d?(?![\w가-힣.])/.test(text);
}

/** A time zone that ends the message belongs to its one period: "3am to 4am, 5xx (KST)". */
export function withZoneAtTime(text: string): string {
  const found = /[ ,(]+(UTC|KST|JST|P[SD]?T|E[SD]?T|CET)(?: 기준)?\)?(?: please)?[.?]?$/.exec(text);
  if (!found) return text;
  const { 1: zone, index } = found;
  const [period, ...others] = findTimePhrases(text);
  if (period?.kind !== 'period' || others.length > 0 || period.end > index) return text;
  return `${text.slice(0, period.end)} ${zone}${text.slice(period.end, index)}`;
}
