// Prepares a message for the readers: passes over its reason, and respells shorthand as a full request.
import { DAY, PART } from './clock.ts';
import { LITERAL, pattern, source, type Sentence } from './sentence.ts';

const BREAK =
  /(?<=[,.!;]) | (?=so (?:i|we|that)\b|because\b)|(?<=[가-힣](?:줘요?|주세요|드려요|드립니다|이라서?|니까)) /i;

/** A reason is known by its grammar. */
const REASON = pattern`^(?:so (?:i|we|that)|because|that(?:'s| means| is| way)|we(?:'re| know| have| had| just)|it'?s for|i'm|just (?:shipped|deployed|launched)|something feels)\b|
  ^\w+(?:'s| is) (?:over|done|closed)\W*$|^(?:useful|done|good|no rush|no jargon)$|(?:[어아해라]서요?|니까요?|거든요?|이라|[가-힣]{2}(?<![어아여해줘])라|확인용|용도|됐다)$`;
/** What could narrow or widen the request. A reason that holds any of it stays, and then no watch is made. */
const NARROWS = pattern`${LITERAL}|(?<![v\d.])\d|[#@]|\b(?:only|not|no (?!rush|jargon)|unless|except|if|when|until|till|for an?|tonight|tomorrow|night|\w+days?|weekends?|hours?|want|need|should)\b|
  [가-힣]만 |말고|빼고|제외|까지|요일|주말|평일|새벽|오늘|내일|[가-힣]면 `;

const ALERT = source`(?<frame>\b(?:ping|alert|warn|page|notify|dm|wake)(?: (?:me|us|#\S+))?)`;
const CHANNEL = source`#[\w가-힣-]+`;
const LIMIT = source`(?:over|above|under|below|[<>]) ?\d[\d.,]*k?(?: ?%|ms|/\w+| (?:a|per) \w+)`;
const SPELLINGS: [RegExp, string][] = [
  // A frame that comes last, or that is only a place.
  [pattern`^(.+ ${LIMIT}[^?]*)\? ${ALERT}$`, '$<frame> if $1'],
  [/ ?(?:→|=>) ?(?=(?:alert|ping|dm)(?: me)?$)/i, ' -> '],
  [pattern`^any (.+) should ${ALERT}$`, '$<frame> if there are any $1'],
  [pattern`^(.+) should (?:(?:alert|ping|page|notify) me|go to me)$`, 'alert me if $1'],
  [
    pattern`^(.+?) ?(?:->|=>|→| =) (?:alert|ping|post|notify)(?: me| us)?(?: in| to)? (${CHANNEL})$`,
    'alert me in $2 if $1',
  ],
  [pattern`^(?!if |when)(.+ ${LIMIT}.*), (?:post|alert|ping|tell)(?: in| to)? (${CHANNEL})$`, 'alert me in $2 if $1'],
  [
    pattern`^((?:if|when|whenever) .+?),? (?:tell|notify|alert|ping|warn|post (?:in|to)) (${CHANNEL})$`,
    'alert me in $2 $1',
  ],
  [pattern`^(?:tell|notify|alert|ping|warn|let) (${CHANNEL})(?: know)? (?=if|when)`, 'alert me in $1 '],
  [pattern`(?<=[가-힣]면 )(${CHANNEL}(?: ?(?:으?로|에))?)$`, '$1 알림'],
  [
    /^(?:want to know|heads[- ]up)(?= (?:whenever|as soon as|the (?:moment|minute|second))\b)|^heads[- ]up(?= if| when)/i,
    'alert me',
  ],
  [pattern`^(new .+?)(?: created| added)?(?<on> on \S+)? (?:->|=) ${ALERT}$`, '$<frame> if a $1$<on> is added'],
  // A day cannot be the period of a question that has its own, so it is when to ask.
  [pattern`^(${DAY}(?: (?:${PART}))?):(?=.*\b(?:week over week|last week|the week's)\b)`, 'every $1:'],
  [
    pattern`^(?:warn|alert|ping|notify|tell|remind) (?:me|us) (?:about|of) (.+?) (\d+ \w+|a (?:week|month)) before (?:it|they) expires?\b`,
    'alert me if $1 expires within $2',
  ],
  [/(?<=건드리|바꾸|지우|끄|켜)는 사람 있으면/, '면'],
  [/차단 ?당하면/, '차단된 요청 생기면'],
  [pattern`^${ALERT} at (?=\d[\d.,]*(?: ?%|k\b|ms\b| ?[gt]b\b|\d{3}))`, '$<frame> if it reaches '],
  [pattern`^${ALERT} (?=(?:above|over|below|under) \d)`, '$<frame> if it is '],
  [pattern`^${ALERT} (?:on|about|of) any\b`, '$<frame> if there are any'],
  [
    pattern`\b(?:warn|alert|ping|notify|tell|remind|let) (?:me|us)(?: know)? (\d+ \w+|a (?:week|month)) before (.+?) (?:expires?|lapses?)\b`,
    'alert me if $2 expires within $1',
  ],
  [/만료 ?(\d+ ?[일주]|일주일|한 ?달) ?전에? (?:미리 )?(?:알려|알림|리마인드 ?해)/, '만료 $1 남으면 알림'],
  [
    /\b(?:is|are|gets?) (?:added (?:to )?or removed(?: from)?|created or deleted|turned on or off)(?: the account)?/i,
    'is changed',
  ],
  [/(?:켜지거나 꺼지|꺼지거나 켜지|추가되거나 삭제되)면/, '바뀌면'],
  [/\b(flips?|goes|changes|switches) from \w+ to (?=[a-z]+\b)/i, 'becomes '],
  [/\b(?:sees|gets|has) no (?:traffic|requests) for\b/i, 'gets under 1 requests in'],
  [/\bwith (?:under|less than|fewer than) (\d+ \w+) (?:left|to go|remaining)/i, 'expiring within $1'],
  [/\b(?:(?:from|on|in) any (?:of (?:our|my|the) zones|zone)|anywhere)\b|[?.] all zones\b/i, ' on all zones'],
  [/\b(?:is|gets) toggled\b/i, 'is changed'],
  [/추가되거나 (?:빠지|없어지)면/, '바뀌면'],
  [/^on the hour, /i, ''],
  [/^should (.+?) be (\w+ed\b[^?]*)$/i, 'if $1 is $2'],
  [/\bnext time\b/i, 'whenever'],
  [/(?:변경|변동) ?(?:감지|알림|감시) ?(?:걸어|설정해|해)/, '바뀌면 알림 걸어'],
  [/(?:새 ?버전 )?배포되면/, '배포 이력 생기면'],
  [/\b(when(?:ever)?) (\S+(?: worker)?) (?:is|gets) deployed$/i, 'whenever there are deployments of $2'],
  [/(?<=세)용|(?:새벽|밤|주말)이라도| ?ㄱㄱ|실시간으로 /g, ''],
  [/주세(?![가-힣])/, '주세요'],
  [/(?<![가-힣])어느 존이든|(?:전체|모든) ?존 ?(?:대상|기준)(?:입니다|으로|이요)?/, '전체 존'],
];

export function prepare(sentence: Sentence): Sentence {
  const parts = sentence.text.split(BREAK);
  const isReason = (part: string): boolean => REASON.test(part.replace(/[ ,.!;~]+$/, '')) && !NARROWS.test(part);
  const kept = parts.filter((part) => !isReason(part));
  const text = (kept.length > 0 ? kept : parts).join(' ');
  return { ...sentence, text: SPELLINGS.reduce((spelt, [words, full]) => spelt.replace(words, full), text) };
}
