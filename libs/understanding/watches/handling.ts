// Reads a message about a watch that exists: to list, pause, snooze, resume, run, remove or edit it.
import { readEdit, type Edit } from './edits.ts';
import { liftUntil, liftWhile, type Moment } from './ends.ts';
import { LENGTH, lengthMs } from './lengths.ts';
import { liftPlace } from './place.ts';
import { lift, liftAll, pattern, PLEASE, tidy, type Sentence } from './sentence.ts';
import { ID, isInReach, KOREAN_NOUN, liftTarget, type Nearness, type Target } from './targets.ts';

export type Handling =
  | { kind: 'list' }
  | { kind: 'pause' | 'resume' | 'remove' | 'run' | 'skip'; target: Target }
  | { kind: 'snooze'; target: Target; until: Moment }
  | Edit;

const LIST = pattern`^(?:(?:(?:list|show)(?: me)? |(?:what|which) are )?(?:all )?(?:(?:my|our|the) )?(?:(?:active|current) )?(?:watches|schedules|scheduled reports|(?<=(?:my) )(?:alerts|reports))|watch ?list|
  (?:what|which) (?:watches|schedules|scheduled reports|(?:alerts|reports)(?= (?:do i|have i|are (?:set up|scheduled))))(?: (?:do (?:i|we) have|have (?:i|we)|are|is|exist))?(?: (?:there|set up|set|running|active|scheduled))?|
  what(?:'s| is| are| am) (?:(?:you|i|we) (?:watching|monitoring)|scheduled|being watched))(?: right now| now)?$|
  ^(?:지금 |현재 )?(?:(?:내|제|내가|제가) )?(?:(?:예약된|돌고 ?있는|등록된|설정된|걸려 ?있는|걸어 ?(?:둔|놓은)|등록한|설정한|만든|정기) ?${KOREAN_NOUN}|(?<=[내제] )${KOREAN_NOUN}|워치|(?:감시|예약|알림)(?= ?(?:목록|리스트))|(?:감시|모니터링) ?중인 ?(?:거|것))들? ?
  (?:목록|리스트)? ?(?:전부 |다 )?(?:뭐 ?(?:뭐 ?)?(?:있[가-힣]{1,2}|야)|보여|알려)?${PLEASE}$`;

const VERBS: [Exclude<Handling['kind'], 'list' | 'edit'>, RegExp][] = [
  [
    'skip',
    pattern`^skip (?:the )?next (?:one|run|time)(?: of)?\b|다음 ?(?:번|거|회차?)?[은는만]? ?(?:한 ?번만? ?)?(?:건너 ?뛰[어고]|스킵해?)${PLEASE}$`,
  ],
  [
    'resume',
    pattern`^(?:resume|unpause|unmute|unsnooze|restart|re-?enable)\b|^turn (?:back on\b|(?=.* back on$))|(?:재개해?|다시 ?(?:켜|시작해?))${PLEASE}$`,
  ],
  ['snooze', pattern`^(?:snooze|mute|silence)\b|(?:스누즈해?|음소거해?|뮤트해?|조용히 ?(?:해|시켜)?)${PLEASE}$`],
  [
    'pause',
    pattern`^(?:pause|suspend|disable|turn off)\b|(?:(?:잠깐|잠시) ?)?(?:일시 ?(?:정지|중지)해?|멈춰|꺼)${PLEASE}$`,
  ],
  [
    'remove',
    pattern`^(?:stop|cancel|delete|remove|kill|drop|end|unwatch|get rid of)\b|(?:이제 )?(?:(?:삭제|취소|해제|중지|중단|제거|종료)해?|지워|없애|그만(?: ?(?:해|보내|봐|알려)(?:도 ?[돼됩][가-힣]{0,2})?)?)${PLEASE}$`,
  ],
  [
    'run',
    pattern`^(?:run|test|trigger|send(?=.* now$))\b|(?:지금 ?)?(?:바로 ?)?(?:한 ?번만? ?)?(?:돌려|실행해?|테스트해?|(?<=지금.*)보내)(?: ?봐)?${PLEASE}$`,
  ],
];

export function readHandling(sentence: Sentence, nearness: Nearness): Handling | undefined {
  const listing = { ...sentence };
  liftPlace(listing);
  if (LIST.test(tidy(listing).text)) return { kind: 'list' };
  return readVerb({ ...sentence }, nearness) ?? readEdit({ ...sentence }, nearness);
}

function readVerb(sentence: Sentence, nearness: Nearness): Handling | undefined {
  const whole = tidy(sentence).text;
  const bare = (): Moment | undefined => {
    const length = lift(sentence, pattern`(?<![\w가-힣])(?<length>${LENGTH})(?=$| [가-힣])`)?.length;
    return length === undefined ? undefined : { afterMs: lengthMs(length) };
  };
  const until = liftUntil(sentence) ?? liftWhile(sentence) ?? bare();
  const [kind] = VERBS.find(([, verb]) => lift(tidy(sentence), verb)) ?? [];
  if (!kind) return undefined;
  liftAll(sentence, /\b(?:once|right now|for now|now|back on)$/i);
  const named =
    /^unwatch/i.test(whole) && !ID.test(whole)
      ? liftTarget(Object.assign(sentence, { text: `watching ${sentence.text}` }))
      : liftTarget(sentence);
  if (
    tidy(sentence).text !== '' ||
    !isInReach(named, kind === 'snooze' && nearness === 'earlier' ? 'last' : nearness, whole)
  )
    return undefined;
  // A bare "stop" is for a plan that is being applied.
  if (!named && kind === 'remove' && /^(?:stop|cancel|중지|중단|취소)/i.test(whole)) return undefined;
  // The monthly report is a question of its own.
  if (kind === 'run' && /monthly|월간|월별/i.test(whole)) return undefined;
  const target = named ?? 'current';
  if (kind === 'snooze') return { kind, target, until: until ?? { afterMs: lengthMs('1 hour') } };
  if (!until) return { kind, target };
  return kind === 'pause' || (kind === 'remove' && /^stop|중[지단]/i.test(whole))
    ? { kind: 'snooze', target, until }
    : undefined;
}
