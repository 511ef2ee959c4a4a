// Tells a request for a watch that no reader could make out from a question. Answering it once would look like a yes.
import { DAY } from './clock.ts';
import { ALERT_ME, IF } from './frames.ts';
import type { Questions } from './question.ts';
import type { Unkept } from './request.ts';
import { pattern, source, type Sentence } from './sentence.ts';

/** Whom a watch cannot tell: a team, or a channel that is named but not linked. */
export const OTHERS = source`(?:(?:the|our) )?(?:on-?call|support|\w+ (?:team|channel))`;

const CONDITION = pattern`\b(?:tell|ping|page|notify|alert|warn|let) ${OTHERS}(?: know)? (?:if|when|whenever)\b|\b(?:ping|page|notify|alert|warn) ${OTHERS}$|
  ^(?:alert|notify|warn|ping)(?: me| us)? (?:on|at)\b|: (?:alert|warn) at \d|^subscribe (?:me|us|this channel|here|#\S+) to\b|\b(?:i|we) (?:want|need) an alert (?:for|on)\b|
  \b(?:tell me|let me know) whenever\b|\b(?:know|tell me|them) as (?:it|they) (?:happens?|lands?)\b|^flag .+ as they\b|
  ^(?:e-?mail|text|call|sms) (?:me|us) (?:if|when|whenever)\b|^keep (?:me|us) (?:posted|updated) on\b|
  [가-힣]면 .{0,12}(?:채널(?:에|로)|(?:메일|문자|전화)로? ?(?:보내|해)? ?(?:줘|주세요))$|\d(?:분|시간|일) ?(?:넘게|이상) .{0,12}있으면 알려`;
const SCHEDULE = pattern`\bevery (?:other|second) (?:week|${DAY})$|^(?:fortnightly|biweekly)\b|^quarterly(?:,|.* to me$)|^(?:eod )?(?:every|each) \w+:|
  \b(?:at|before) (?:each|every) (?:\S+ )?(?:shift|hand-?off|handover|stand-?up)|\bcheck\b.+\bonce a (?:day|week|month) and\b|\b${DAY} (?:e-?mail|digest) (?:with|of)\b|
  (?:격주|분기마다|하루에? ?[두세] ?번|매[주달월]|(?:요일|아침)마다|주 ?1회|달에 한 ?번).*(?:보내|알려|올려|만들어|골라|추려|(?:브리핑|제안|정리) ?해) ?(?:줘|주세요)`;
/** A question may quote any frame: "why did it not alert me when the pool went down?" */
const ASKS = pattern`^(?:what|which|who|how|why|where|is|are|was|were|did|does|do|has|have|will)\b|\b(?:why|didn't|did not|doesn't|never (?:got|get))\b|왜|원인|이유|[는은던]데`;

export function asUnread(sentence: Sentence, questions: Questions): Unkept | undefined {
  const { text } = sentence;
  const isCondition = CONDITION.test(text) || (ALERT_ME.test(text) && IF.test(text));
  if (!(isCondition || SCHEDULE.test(text)) || ASKS.test(text) || questions.isOrder(sentence)) return undefined;
  return { kind: 'unkept', why: isCondition ? 'condition' : 'question' };
}
