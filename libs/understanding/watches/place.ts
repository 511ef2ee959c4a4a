// Lifts the words that say where a watch posts.
import { lift, pattern, source, type Sentence } from './sentence.ts';

/** `name` is a channel's name or id, without the #. */
export type SaidPlace = { kind: 'here' } | { kind: 'direct' } | { kind: 'channel'; name: string };

const CHANNEL = source`#(?<name>[a-z][\w-]{0,79}|[가-힣][\w가-힣-]{0,40}?(?=(?:에다?가?|으?로|채널)?(?![\w가-힣-])))`;
const IN_CHANNEL = pattern`(?:\b(?:in|to|into|on) (?:the )?)?${CHANNEL}(?: channel\b| ?채널)?(?: ?(?:에다?가?|으?로)(?![가-힣]))?`;
const DIRECT = pattern`\b(?:(?:as|in|by|via|to|over) (?:an? |my )?(?:dms?|direct messages?|private message)|privately)\b|
  (?:\bdm|디엠|개인 ?메시지|개인적)(?:으로|로)`;
const HERE = pattern`\b(?:(?:in|to) )?(?:here|this (?:channel|thread))\b|(?:여기|스레드(?=에)|이 ?(?:채널|방|스레드))(?:에다?가?|으?로|다가?)?(?![가-힣])`;
/** These are verbs too, so they stay for the frame to lift. */
const DM_ME = /\b(?:dm|pm) me\b|^dm\b|(?:\bdm|디엠) ?(?:좀 )?(?:[줘주해보부]|$)/i;

export function liftPlace(sentence: Sentence): SaidPlace | undefined {
  const name = lift(sentence, IN_CHANNEL)?.name;
  if (name !== undefined) return { kind: 'channel', name };
  if (lift(sentence, DIRECT) ?? DM_ME.test(sentence.text)) return { kind: 'direct' };
  return lift(sentence, HERE) && { kind: 'here' };
}
