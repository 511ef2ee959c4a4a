// Notices when a message asks for something to happen later, for a limited time or repeatedly. A message that
// gets this far made no watch, so the asker is warned that its timing is not honoured.
import type { Phrase } from '#libs/base';
import { plainText } from './terms/plain-text.ts';

const anyOf = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'i');

const UNIT = '(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|fortnight|months?|years?)';
const SPAN = String.raw`(?:(?:\d{1,3}h)?\d{1,6}(?:\.\d+)?[ -]?|(?:half )?an? |(?:a )?(?:few|couple(?: of)?) |several )(?:more )?${UNIT}\b`;
const WEEKDAY = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}';
const CLOCK = String.raw`(?:\d{1,2}(?::\d\d)? ?[ap]m|\d{1,2}:\d\d|\d{2,4} ?(?:utc|gmt|[a-z]st)|noon|midnight)\b`;
const DATE = String.raw`(?:${MONTH} \d{1,2}|(?:the )?\d{1,2}(?:st|nd|rd|th)(?! (?:rule|position|place))|\d{1,2} ${MONTH}|\d{4}-\d\d-\d\d|\d{1,2}/\d{1,2})\b`;
const PERIOD = `(?:minute|hour|day|night|morning|afternoon|evening|weekday|weekend|week|month|quarter|${WEEKDAY})`;
const KOREAN_SPAN = String.raw`(?:(?:\d{1,6}|몇|두어|한두|두세) ?(?:초|분|시간|일|주일?|달|개월|년)|하루|이틀|사흘|나흘|열흘|보름|일주일|반나절)`;
const KOREAN_DAY = String.raw`(?:내일|모레|오늘 ?(?:밤|저녁|오후)|자정|정오|주말|다음 ?[주달]|[월화수목금토일]요일|[연월]말|\d{1,2}월 ?\d{1,2}일|\d{1,2}일(?=에(?! ?[\d한])|부터|까지))`;
const KOREAN_CLOCK = String.raw`(?:(?:\d{1,2}|(?<![가-힣])(?:열?[한두]|[세네열]|다섯|여섯|일곱|여덟|아홉) ?)시(?!간)(?: ?\d{1,2}분| ?반)?|\d{1,2}:\d\d)`;
/**
 * Events that people time a change by, as in "after the deploy". Before any other word, "after" could just as well give
 * a rule's position.
 */
const EVENT = '(?:deploy(?:ment)?|release|launch|migration|maintenance|cutover|sale|event|lunch|work|hours)';
const KOREAN_EVENT = '(?:배포|릴리[스즈]|출시|오픈|이전|점검|이벤트|점심|퇴근)';
const KOREAN_TELL = '(?:알려|알림|알람|보내|보고|말해|멘션|호출|깨워|불러|연락|핑|노티)';

/** Matches quotations, URLs and names. The words inside them are not the asker's own. */
const VALUES =
  /"[^"\n]*"|https?:\/\/[!-~]+|(?<![\w./-])(?!\d+\.\d+ ?[a-z가-힣]|\d\d?\/\d\d?(?![\w./-]))[\w-]*(?:[./][\w-]+)+|(?<![\w-])[a-z]+(?:[_-]\w+)+|(?<=\b(?:named|called) )\w+/gi;
/** Spans of time that do not say how long a change lasts: a TTL, a redirect's status, a window that is read, and a rate. */
const OTHER_SPANS = new RegExp(
  anyOf(
    String.raw`\b(?:ttl|max-age)\b[^\d,;]{0,80}?(?:${SPAN}|${KOREAN_SPAN})|(?:${SPAN}|${KOREAN_SPAN}) ?(?:(?:edge|browser) )?ttl`,
    String.raw`\b30[27] temporary|\btemporary redirect \(?30[27]`,
    String.raw`\b(?:last|past|per|than) ${SPAN}|${SPAN} ago|(?:최근|지난) ?${KOREAN_SPAN}|${KOREAN_SPAN} ?(?:전|당|째|에 ?\d)`,
  ).source,
  'gi',
);
/** In a request to cache something, the first span of time is the cache lifetime, and not how long the change lasts. */
const KEEPING = new RegExp(
  String.raw`^(?=.*(?:\bcach|캐[시싱]))(?!.*(?:bypass|disable|\b(?:off|not|no|stop)\b|purge|우회|바이패스|[끄꺼]|퍼지|않))(.*?)(?:\b${SPAN}|${KOREAN_SPAN})`,
  'i',
);

const DURATION = anyOf(
  String.raw`\b(?:expires?|expiring|lift|unblock|revert|undo)(?: it)? (?:in|after) ${SPAN}|${KOREAN_SPAN} ?(?:뒤|후)에? ?(?:풀|해제|원복|되돌)`,
  String.raw`(?:\bfor (?:(?:about|just|only|another|the next) )?)?(?<!\b(?:in|after|every|half|once|twice) |[\d.])\b${SPAN}`,
  String.raw`\b(?:for|over) (?:the (?:next )?|this )?${PERIOD}\b|\bfor (?:now|a (?:little )?(?:while|bit)|to(?:day|night)|the (?:rest|duration|time being))\b`,
  String.raw`\b(?:until|till?|during|through(?= ${WEEKDAY}))\b(?! further notice)(?: (?:${DATE}|${CLOCK}|(?:the )?[a-z]+(?![\w@…])))?`,
  String.raw`\b(?:between|from) (?:${DATE}|${CLOCK}|\d{1,2}) (?:and|to) (?:${DATE}|${CLOCK})|(?<!\ba )\bwhile\b|\bas long as\b`,
  String.raw`\b(?:temporar(?:y|ily)|temp(?= )|briefly|overnight|today only)\b`,
  String.raw`(?<!\d|\d월 )${KOREAN_SPAN}(?!일| ?(?:뒤|후|있다가|마다|에))(?: ?동안|간|만)?`,
  `(?:${KOREAN_DAY}|${KOREAN_CLOCK}|오늘|아침|저녁|밤|새벽|때|이번 ?[주달]|[가-힣]분) ?(?:까지|동안)|[일이삼사오십]분만`,
  '(?:기간|[하되]는) ?(?:동안|중)|중에만',
  '임시로?|일시적으로|한시적으로|당분간|잠깐만? |잠시만? |오늘만',
);

const LATER = anyOf(
  String.raw`\b(?:tomorrow|tonight|later|this (?:afternoon|evening|weekend)|(?:(?:on|next|this) )?${WEEKDAY}|next (?:week|month))\b`,
  String.raw`\b(?:at|from|after) ${CLOCK}|\bat \d{1,2}[ .!]{0,3}$|\b(?:in|after) ${SPAN}|\b(?:on|from|starting) ${DATE}|\bschedule\b`,
  String.raw`\b(?:once|after|when|as soon as) the \w+ (?:is (?:done|over|finished)|ends|finishes|completes)|\bafter (?:the )?${EVENT}\b`,
  `${KOREAN_SPAN} ?(?:뒤|후|있다가)|${KOREAN_CLOCK} ?(?:에|부터|쯤)|${KOREAN_DAY}|새벽에|이따가?|나중에|예약(?= ?(?:해|걸|으로|[.!]?$))|끝나[면고]|끝난 ?(?:뒤|후|다음)|${KOREAN_EVENT} ?(?:이?후|뒤)`,
);

/** The name of a report, unless it is what to "send me" each month, or what the question is "for". */
const MONTHLY_REPORT = String.raw`(?<!(?:send|post|mail|set up) (?:\w+ )?a |for \w+ )monthly (?:usage |traffic |cloudflare )?(?:report|digest|summary)`;

const RECURRENCE = anyOf(
  String.raw`\b(?:every|each) (?:other )?(?:${SPAN}|${PERIOD}\b)|\b(?:once|twice) an? ${PERIOD}\b|\bon ${WEEKDAY}s\b`,
  String.raw`\b(?!${MONTHLY_REPORT})(?:hourly|daily|nightly|weekly|monthly)(?= at \d|(?: \S+){0,2} (?:report|digest|summary)\b|(?: please)?[ .!]{0,3}$)`,
  String.raw`\b(?:regularly|periodically|on a schedule)\b|^(?:please )?schedule\b`,
  `(?<![가-힣])(?:매(?:일|주|달|월|시간|분)|격[일주월])|(?:${KOREAN_SPAN}|아침|저녁|밤|요일|주말|${KOREAN_CLOCK}) ?마다|[정주]기적으로|${KOREAN_SPAN}에 ?(?:한|1) ?번`,
);
/**
 * Matches a question about something that recurs, such as "why does it crash every night?". It asks for no schedule.
 */
const ABOUT_A_PATTERN = /\b(?:why|how come|what is it|getting|keeps?)\b|^how (?:many|much)\b|왜|원인|이유/i;

const WATCH = anyOf(
  String.raw`\b(?:alert|notify|ping|page|warn|remind|wake|dm|email|message) (?:me|us|the (?:team|channel|on-?call)|#\S+)[^.?!]{0,60}?\b(?:if|when|whenever|once|as soon as|before|tomorrow|at \d+|in \d+)\b`,
  String.raw`\b(?:alert|notify) (?:(?:me|us|if|when)\b|#)|^(?:please )?alert on\b|\b(?:set|set up|create|add|send) (?:me |us )?an? (?:alert|alarm|reminder)\b`,
  String.raw`\b(?:let (?:me|us) know|tell (?:me|us)) (?:whenever|as soon as|once|(?:if|when)\b[^?!]{0,80}?\b(?:goes|exceeds|drops|crosses|rises|falls|spikes|reaches|hits|changes|happens|becomes|recovers|finishes|is (?:back|done|renewed|fixed|resolved)|ever)\b)`,
  String.raw`\bkeep (?:an eye on|watching|(?:me|us) (?:posted|updated))|^(?:please |can you )?(?:watch|monitor)\b`,
  String.raw`\b(?:check|ask|run (?:it|this|that)|tell me|send)\b[^.?!]{0,40}?\b(?:again (?:in ${SPAN}|at ${CLOCK}|later|tomorrow)|tomorrow (?:at|morning))`,
  `[가-힣](?<!있으|없으|가능하|괜찮으시|시간 ?되|되시|아니|그러|보|화)면 (?:바로 |[나저](?:한테)? |[가-힣]{2,4}(?:에|으?로) )?${KOREAN_TELL}`,
  `(?:때마다|${KOREAN_SPAN} ?(?:뒤|후)에|만료 ${KOREAN_SPAN} ?전에|${KOREAN_DAY}(?: ?(?:아침|오전|오후))?(?: ?${KOREAN_CLOCK})?에|이따가?) (?:다시 )?(?:${KOREAN_TELL}|확인)`,
  `(?:내일|모레) (?:[가-힣]{2} )?${KOREAN_CLOCK}에 .{0,40}${KOREAN_TELL}`,
  '지켜 ?봐|(?:모니터링|감시) ?(?:좀 )?(?:해|부탁)|(?:알림|알람|경보)을? ?(?:좀 )?(?:설정|걸어|등록|줘|받고)',
);

const NOTICES = {
  duration: (words: string): Phrase => ({
    en: `"${words}" is not honoured: opsgate cannot end a change of this kind by itself. Once applied, it stays until someone undoes it.`,
    ko: `"${words}" 조건은 적용되지 않습니다. opsgate는 이런 변경을 스스로 해제하지 못하므로, 적용되면 누군가 되돌릴 때까지 유지됩니다.`,
  }),
  later: (words: string): Phrase => ({
    en: `"${words}" is not honoured: opsgate cannot wait for a later time. A change is made as soon as it is approved.`,
    ko: `"${words}" 조건은 적용되지 않습니다. opsgate는 변경을 예약하지 못하며, 승인되는 즉시 적용합니다.`,
  }),
  schedule: {
    en: 'Nothing was scheduled and no alert was set. A watch can repeat a read, but never a change: after an answer, say "do this every morning" or "tell me if that changes".',
    ko: '예약이나 알림은 설정되지 않았습니다. 감시는 조회만 반복하며 변경은 하지 않습니다. 답변 뒤에 "이거 매일 아침 보내줘"나 "바뀌면 알려줘"라고 말해 주세요.',
  },
};

/** Whether a message asks for something again and again, or to be told when something happens. */
function asksForSchedule(message: string): boolean {
  const words = ownWords(message);
  return WATCH.test(words) || (RECURRENCE.test(words) && !ABOUT_A_PATTERN.test(words));
}

/** Returns the notice to show when a message asks for a schedule or an alert. */
export function scheduleNotices(message: string): Phrase[] {
  return asksForSchedule(message) ? [NOTICES.schedule] : [];
}

/**
 * Returns the warnings to show when a change is requested for a limited time, for later or repeatedly. `titles` are the
 * titles of the plan's steps. They can quote a model's own words, such as a rule's description, and those words can
 * also promise that the change will end. `isTimed` says that it does end, and that its card says when.
 */
export function timingWarnings(message: string, titles: Phrase[] = [], isTimed = false): Phrase[] {
  const quoted = titles.flatMap(({ en }) => /["“](.*)["”]/.exec(en)?.[1] ?? []);
  const [asked = '', ...claimed] = [message, ...quoted].map((text) =>
    ownWords(text).replace(OTHER_SPANS, '…').replace(KEEPING, '$1…'),
  );
  const duration = [asked, ...claimed].map((words) => DURATION.exec(words)?.[0].trim()).find(Boolean);
  const later = LATER.exec(asked.replace(DURATION, '…'))?.[0];
  return [
    ...(duration && !isTimed ? [NOTICES.duration(duration)] : []),
    ...(later ? [NOTICES.later(later)] : []),
    ...scheduleNotices(message),
  ];
}

function ownWords(message: string): string {
  return plainText(message).replace(VALUES, '…').replace(/\s+/g, ' ').trim();
}
