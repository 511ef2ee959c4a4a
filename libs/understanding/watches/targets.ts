// Lifts the words that say which watch is meant.
import { lift, pattern, tidy, wordsOf, type Sentence } from './sentence.ts';

/** A watch by its id, by words that describe it, or the one that the conversation is about. */
export type Target = { id: string } | { words: string[] } | 'current';

/** How near the conversation's watch is: it was the last thing said, it came earlier, or there is none. */
export type Nearness = 'last' | 'earlier' | 'none';

const NOUN = '(?:watch|alert|alarm|report|digest|schedule|notification|monitor|threshold|updates)';
export const KOREAN_NOUN = '(?:워치|감시|알림|알람|리포트|보고서|예약|스케줄|모니터링)';

export const ID = pattern`(?:\b(?:watch|alert|report) )?(?<![\w#])(?<id>w\d{1,9})\b(?:[을를은는]|번)?:?|\bwatch #?(?<number>\d{1,9})\b(?![.x%])|(?<number>\d{1,9})번 ?(?:감시|워치|알림)[을를]?`;
const IT = pattern`\b(?:(?:this|that|the) ${NOUN}(?! (?:on|for|about)\b)|it|(?:this|that)(?: one)?)\b(?!'| (?:channel|week|month))|
  (?<![가-힣])(?:(?:[이그]|방금(?: 만든)?) ?${KOREAN_NOUN}|^${KOREAN_NOUN}|^[이그][거걸])[을를은는]?(?![가-힣])`;
const DESCRIBED = pattern`\b(?:to|from) (?:the|my) (?<words>(?:\S+ ){0,4}?${NOUN})$|^(?:watching|monitoring) (?<words>.+)|^(?:(?:the|my|our|that) )?(?<words>(?:\S+ ){0,5}?${NOUN}(?: (?:on|for|about) \S+(?: \S+)?$)?)(?![\w-]| (?:rules?|polic))|
  ^(?<words>(?:\S+ ){0,5}?\S*?(?:${KOREAN_NOUN}|(?<= )그거))[을를은는]?(?![가-힣])`;

export function liftTarget(sentence: Sentence): Target | undefined {
  const { id, number } = lift(tidy(sentence), ID) ?? {};
  if (id ?? number) return { id: id?.toLowerCase() ?? `w${number}` };
  if (lift(sentence, IT)) return 'current';
  const words = lift(sentence, DESCRIBED)?.words;
  return words === undefined
    ? undefined
    : {
        words: wordsOf({ ...sentence, text: words })
          .toLowerCase()
          .split(' '),
      };
}

/** "It" is the watch only right after it, but "the alert" is so for the rest of the conversation. */
export function isInReach(target: Target | undefined, nearness: Nearness, whole: string): boolean {
  if (typeof target === 'object') return true;
  return nearness === 'last' || (target === 'current' && new RegExp(`${NOUN}|${KOREAN_NOUN}`, 'i').test(whole));
}
