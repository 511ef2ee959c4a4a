// Reads the clause after "if", or before 면, as a form and a rule to judge it by.
import type { Form, WatchRule } from '#libs/messages';
import { whoDid } from './deeds.ts';
import { fitLimit, liftLimit, liftSpans } from './limit.ts';
import { isPointer, type Questions } from './question.ts';
import { lift, liftAll, pattern, source, tidy, wordsOf, type Sentence } from './sentence.ts';

export interface Condition {
  form: Form;
  rule: WatchRule;
}

/** Each reader gets its own copy of the clause. */
type ConditionReader = (clause: Sentence, questions: Questions) => Condition | undefined;

const FIRST_LOOK = 'firstLook';
const SOMEONE = '(?:any|some)(?:one|body)';
const BECOMES = "(?:is|are|gets?|'s)";
const CHANGE_VERBS: [RegExp, 'added' | 'removed' | undefined][] = [
  [
    pattern`\b${SOMEONE} (?:adds|creates)(?: an?y?)?(?: new)?\b|\b${BECOMES} (?:added|created)\b|\bthere(?:'s| is| are) (?:an?y? )?new\b|
      (?<=\bnew .{1,60})\b(?:appears?|shows? up)\b|(?:새로 )?(?:추가|생성|등록)[되하]면|만들(?:어지)?면|(?:새로 |(?<=새(?:로운)? .{1,40}))생기면`,
    'added',
  ],
  [
    pattern`\b${SOMEONE} (?:deletes|removes)(?: an?y?)?\b|\b${BECOMES} (?:deleted|removed)\b|\bdisappears?\b|(?:삭제|제거)[되하]면|(?:지워|없어|사라)지면|지우면`,
    'removed',
  ],
  [
    pattern`\b${SOMEONE} (?:changes|edits|modifies|touches|updates)\b|\b${BECOMES} (?:changed|modified|edited|updated|touched)\b|
      \b(?:there(?:'s| is| are) (?:an?y? )?|anything |something |any )changes?(?: (?:to|in|on|with)\b)?|\bchanges?\b(?! (?:to|from|by)\b)|
      (?:바뀌|바꾸|달라지|건드리|(?:변경|수정)[되하])면|(?:변경|변동|변화|바뀐 ?거)(?: ?사항)?[이가]? ?(?:생기|있으|발생하)면`,
    undefined,
  ],
];

const ODD = 'off|wrong|weird|odd|unusual|abnormal|strange|funny|bad';
const TROUBLE = pattern`\b(?:(?:any|some)thing(?:'s)? )?(?:(?:looks?|seems?) (?:${ODD})|(?:goes|is) wrong|breaks|acts up|misbehaves)(?: with)?\b|
  \b(?:any|some)thing(?:'s| is)? (?:${ODD})(?: happens| shows up| comes up)?(?: with)?\b|
  \b(?:has|have|there(?:'s| is| are)) (?:an?y? )?(?:problems?|issues?|trouble|anomal(?:y|ies)|incident)(?: with)?\b|
  (?:뭔가 |뭐 )?(?:이상(?:하|해지|해 ?보이)면|(?:이상(?: ?징후|한 ?거)?|문제|장애|특이 ?사항|무슨 ?일)[이가]? ?(?:있으|생기|보이|나|감지되|발생[하되])면)`;
const SPIKE = pattern`\b(?:spikes?|surges?|jumps?|shoots? up)(?: again)?\b(?! (?:by|to)\b)|(?:갑자기 )?(?:튀|치솟으|(?:급증|폭증)[하되])면`;
/** An anomaly is a figure that has doubled or halved, so no other factor, and no other baseline, can be kept as one. */
const DOUBLES = pattern`\b(?:doubles|halves|(?:drops|falls) by half|(?:is|gets|goes) (?:double|twice|half) (?:the )?(?:usual|normal))\b|
  (?:평소(?:의|보다| ?대비)? ?)?(?:(?<![\d.])(?:2|두) ?배(?:[로가]| 이상)? ?(?:되|늘|뛰|넘으)|(?:절반|반토막)(?:으로| 이하로)? ?(?:떨어지|줄|빠지|되|나))면`;
const SLOWS = pattern`\b(?:(?:gets|is|becomes) slow|slows down)\b|느려지면`;
const GOES_DOWN = pattern`\b(?:goes|is) down\b|(?:다운 ?되|죽으)면`;
const OCCURS = pattern`\b(?:there(?:'s| is| are)|we (?:get|see)|you see)(?: an?y?)?\b|\b(?:happens?|occurs?|appears?|shows? up|comes? back)\b|
  \b(?:starts? )?(?:returns?|returning|throws?|throwing|gets?|sees?) any\b|\bstarts? (?:returning|throwing|getting|seeing|serving|showing up|appearing)\b|
  (?:(?:하나|한 ?건)이?라도 )?(?:생기|(?<![가-힣])나|나오|뜨|(?:들어)?오|걸리|보이|(?:나|나오|뜨|보이|생기|들어오|발생하)기 시작하|있으|(?:발생|감지|탐지)[하되])면`;

const STATE =
  'on|off|down|active|inactive|paused|pending|disabled|enabled|public|healthy|unhealthy|degraded|unproxied|proxied';
/** Each turns an event into the state that it leads to, in words that a list's rules read. */
const STATES: [RegExp, string][] = [
  [pattern`^${SOMEONE} (?:turns|switches) (on|off) (.+)`, '$2 $1'],
  [pattern`^${SOMEONE} (?:turns|switches) (.+?) (on|off)\b`, '$1 is $2'],
  [pattern`^${SOMEONE} (disable|enable|pause)s (?:an?y? )?(.+)`, 'which $2 is $1d'],
  [
    pattern`\b(?:${BECOMES}(?: (?:turned|switched|made|set to|back))?|go(?:es)?|turns?|becomes?|flips? to|comes?) (${STATE})\b`,
    'is $1',
  ],
  [pattern`\b(?:drops?|falls?|goes|gets) (under|below|over|above)\b`, '$1'],
  [pattern`\b(?:(?:an?y?|the|our) )?domain expires (?=within)`, 'domains expiring '],
  [/(?<=도메인 )(?:등록 )?만료 (\d+ ?[일주]|일주일|한 ?달) 남으면/, '만료 $1 이내 만료'],
  [pattern`\b(?:is |are )?(?:about|going|due) to expire (?=in|within)|\bexpires? (?=in|within)`, 'expiring '],
  [pattern`\b(?:is|are|gets?) within (\d+ \w+) of expir(?:y|ing|ation)`, 'expiring within $1'],
  [pattern`\b(?:has|have) (?:under|less than|fewer than) (\d+ \w+) (?:left|to go|remaining)`, 'expiring within $1'],
  [pattern`\bfails?\b`, 'failed'],
  [pattern`\b(?:drops|disconnects|dies|goes offline)\b(?! (?:by|to|from)\b)`, 'is down'],
  [/(?:꺼지|끄)면/, '꺼진 것'],
  [/(?:켜지|켜)면/, '켜진 것'],
  [/(?:끊기|끊어지|죽으|내려가|다운 ?되)면/, '다운된 것'],
  [
    /(?:만료(?:까지|일?이?)? ?)?(\d+ ?[일주]|일주일|한 ?달) ?(?:이하로 |미만으로 |이내로 |안 ?)?(?:남으|전이|전 되)면/,
    '$1 이내 만료',
  ],
  [/(활성화|공개|정지|만료)(?:로 바뀌|되| 되|하)면/, '$1된 것'],
  [/실패[하되]면/, '실패한 것'],
  [pattern`\b(${STATE}) ?(?:되|뜨|으?로 바뀌)면`, 'is $1'],
  [/(?:퍼블릭|공개)으?로 (?:열리|되)면/, '공개된 것'],
];

/** Words that stress a condition, and add nothing to it. */
const STRESS = pattern`\b(?:ever|again|suddenly)\b|(?<![가-힣])(?:만약에?|또|다시|누가|누군가|누구든)(?![가-힣])`;
const ARTICLE = pattern`^(?:an?|any|one of)\b(?: new\b)?|^new\b|(?<![가-힣])새(?:로운)?(?= )|(?<=[^가-힣 ]|[가-힣]{2})(?<!국|증)[이가]$`;

/** An event, as against a state. Only an event shows that "tell me if" asks about the future. */
export const EVENT = pattern`\b(?:go(?:es)?|gets|climbs?|rises?|stays?|jumps?|spikes|creeps?|grows?|drops?|falls?|dips?|exceeds?|pass(?:es)?|cross(?:es)?|
  reach(?:es)?|hits(?= \d)|turns|becomes?|flips?|fails|breaks|starts?|throws|tops|doubles|halves|(?:backs|fills) up|runs out|a new .+ is \w+ed|appears?|disappears?|shows up|happens?|comes? back|ever|again)\b|
  (?<!\b(?:any|the|recent|were|are|config|dns) )\bchanges\b|(?<=\bdns )changes\b(?<!\b(?:any|were|are) .{0,20})|\bchange\b(?<!\b(?:a|any|did|to|can|should) .{0,30})|
  \b${SOMEONE} (?!has|is|was)\w+s\b|\b(?:is|are|get) (?:added|created|deleted|removed|changed|modified|turned|switched)\b|
  (?<![있없했됐었았였졌왔갔났]으|하다|는다|이라|가능하|괜찮으시|시간 ?되|되시|아니|그러|[보화])면`;

export function readCondition(clause: Sentence, questions: Questions): Condition | undefined {
  liftAll(clause, STRESS);
  for (const read of [asThreshold, asAnomaly, asChange, asState, asDeed, asOccurrence]) {
    const condition = read({ ...clause }, questions);
    if (condition) return condition;
  }
  return undefined;
}

/** The words that name a figure when only the limit's unit does, as in "user-uploads passes 5 TB". */
const UNIT_WORDS = {
  percent: ['rate'],
  bytes: ['size', 'bandwidth'],
  ms: ['latency'],
  seconds: ['latency'],
  count: ['건수'],
};

const asThreshold: ConditionReader = (clause, questions) => {
  const limit = liftLimit(clause);
  if (!limit) return undefined;
  // After a ranking, "they" are some of its rows, and not the total.
  if (/\b(?:they|them|any of|one of)\b|하나라도/i.test(clause.text) && questions.previous()?.form?.by) return undefined;
  lift(tidy(clause), ARTICLE);
  lift(clause, /\b(?:there(?: are| is|'s)|we(?: get| see| have)?)\b|(?<=\bit)'s/i);
  for (const hint of [undefined, ...UNIT_WORDS[limit.unit ?? 'count']]) {
    const question = questions.form(clause, hint);
    const fitted = question && fitLimit(limit, question);
    if (fitted) return fitted;
  }
  return undefined;
};

const asAnomaly: ConditionReader = (clause, questions) => {
  const isSlow = lift(clause, SLOWS) !== undefined;
  const look =
    (isSlow || (lift(clause, TROUBLE) ?? lift(clause, SPIKE) ?? lift(clause, DOUBLES) ?? lift(clause, GOES_DOWN))) &&
    readLookout(clause, questions);
  if (!look) return undefined;
  return isSlow ? { ...look, form: { ...look.form, show: ['latency'] } } : look;
};

/** Reads what to keep an eye on: a site, or one of the symptoms of a first look. */
export function readLookout(what: Sentence, questions: Questions): Condition | undefined {
  lift(tidy(what), ARTICLE);
  const named = questions.form(what);
  const isPlace = new RegExp(
    source`^(?:(?:on|for) )?(?:(?:[\uE000-\uE3FF]|all (?:our |my )?zones|(?:전체|모든) ?존)(?:,| and|이?랑|하고|[와과]|에서?)? ?)+$`,
    'i',
  );
  const { form } = (isPlace.test(what.text) ? questions.form(what, 'anything wrong?') : named) ?? {};
  const look = questions.subjects.find(({ name }) => name === FIRST_LOOK);
  if (!form?.scope || look?.kind !== 'report' || (form.window && !named?.isPointer)) return undefined;
  const show = form.of === FIRST_LOOK ? form.show : look.partsFor?.(form);
  if (form.of !== FIRST_LOOK && (!show || form.by || isNarrowerThanItsPart(form))) return undefined;
  return { form: { of: FIRST_LOOK, scope: form.scope, ...(show && { show }) }, rule: { kind: 'anomaly' } };
}

/** A first look judges all errors together, so it is no watch on 522s alone. */
const isNarrowerThanItsPart = ({ where = [] }: Form): boolean =>
  where.some(({ values }) => !['5xx', 'block'].includes(values.join()));

const asChange: ConditionReader = (clause, questions) => {
  const [, only] = CHANGE_VERBS.find(([verb]) => verb.test(clause.text)) ?? [];
  if (!CHANGE_VERBS.some(([verb]) => lift(clause, verb))) return undefined;
  lift(tidy(clause), ARTICLE);
  lift(clause, /(?<![가-힣])(?:뭐라도|뭐가|뭐|뭔가)(?![가-힣])|^anything\b/i);
  const named = questions.form(clause);
  const isThings = named?.subject.kind === 'resource' || named?.form.of === 'review';
  if (named && isThings && !(only === 'removed' && isLog(named)))
    return { form: named.form, rule: changeRule(named, only) };
  // What is no list of things, such as a whole zone, has changed if the audit log has a new entry about it.
  const logged = only || named?.isPointer ? undefined : questions.form(clause, 'changes');
  return logged && isLog(logged) ? { form: logged.form, rule: { kind: 'change', only: 'added' } } : undefined;
};

type Read = NonNullable<ReturnType<Questions['form']>>;

export const isLog = ({ subject }: Read): boolean => subject.kind === 'resource' && subject.time !== undefined;

/** An entry that leaves a log's window was not removed, so only a log's new entries are told. */
export function changeRule(question: Read, only?: 'added' | 'removed'): WatchRule {
  const told = only ?? (isLog(question) ? 'added' : undefined);
  return { kind: 'change', ...(told && { only: told }) };
}

/** "Goes down" is told when something joins the list of what is down. */
const asState: ConditionReader = (clause, questions) => {
  const [event, state = ''] = STATES.find(([words]) => words.test(clause.text)) ?? [];
  if (!event) return undefined;
  const without = { ...clause, text: clause.text.replace(event, (found) => (found === clause.text ? found : '')) };
  const stated = { ...clause, text: clause.text.replace(event, state) };
  lift(stated, /하나라도/);
  lift(tidy(stated), ARTICLE);
  const question = questions.form(stated);
  // "The zone goes active" names a value without its field.
  const status = question
    ? undefined
    : questions.form(tidy({ ...without, text: without.text.replace(/^the (?:new )?/i, '') }), 'status');
  if (status?.subject.kind === 'resource')
    return asSetting({ ...status, form: { ...status.form, show: ['status'] } }, stated);
  if (question?.subject.kind !== 'resource' || question.isPointer) return undefined;
  // The state must have become a condition. "Is it off?" is also read as a question about the setting.
  const { where = [], show } = question.form;
  const before = (without.text === clause.text ? undefined : questions.form(without)?.form.where) ?? [];
  const isState = (condition: (typeof where)[number]): boolean =>
    condition.field !== question.subject.key &&
    !before.some((earlier) => JSON.stringify(earlier) === JSON.stringify(condition)) &&
    (!show || show.includes(condition.field) || condition.op !== 'is');
  return where.some(isState)
    ? { form: question.form, rule: { kind: 'change', only: 'added' } }
    : asSetting(question, stated);
};

const STATE_WORDS: Record<string, string> = { 꺼진: 'off', 켜진: 'on', 다운된: 'down', enabled: 'on', disabled: 'off' };

/** Turns a question about a field into the list of things whose field has the value that the words name. */
function asSetting({ form: { show = [], ...form }, subject }: Read, { text }: Sentence): Condition | undefined {
  const word = /(?<=\bis )\w+|\b(?:on|off)$|꺼진|켜진|다운된/i.exec(text)?.[0].toLowerCase() ?? '';
  const value = STATE_WORDS[word] ?? word;
  const [name, ...others] = show.filter((each) => {
    const { type, values = {} } = subject.fields[each] ?? {};
    return type === 'flag' ? ['on', 'off'].includes(value) : Object.hasOwn(values, value);
  });
  if (name === undefined || others.length > 0) return undefined;
  const where = [
    ...(form.where ?? []).filter(({ field }) => field !== name),
    { field: name, op: 'is' as const, values: [value] },
  ];
  return { form: { ...form, where }, rule: { kind: 'change', only: 'added' } };
}

/** "Someone disables a rule" is a new entry among those that answer "who disabled a rule". */
const asDeed: ConditionReader = (clause, questions) => {
  const text = whoDid(tidy(clause).text);
  const question = text === undefined ? undefined : questions.form({ ...clause, text });
  if (!question?.form.where || question.form.window || !isLog(question)) return undefined;
  const { show: _show, ...form } = question.form;
  return { form, rule: { kind: 'change', only: 'added' } };
};

/** "If there are any 522s" is a limit of none, and "if a deploy happens" is a new entry of a list. */
const asOccurrence: ConditionReader = (clause, questions) => {
  if (!lift(clause, OCCURS)) return undefined;
  const spans = liftSpans(clause);
  lift(tidy(clause), ARTICLE);
  // An address that shows up is one that sends requests.
  const isAddress = /^(?:\d+\.){3}\d+/.test(wordsOf(clause));
  const question = questions.form(isAddress ? { ...clause, text: `requests from ${clause.text}` } : clause);
  if (question?.subject.kind === 'resource' && !question.form.show && !spans.perMs && !spans.forMs)
    return { form: question.form, rule: { kind: 'change', only: 'added' } };
  if (!question?.form.where || (isPointer(clause) && question.form.by)) return undefined;
  return fitLimit({ op: 'over', value: 0, unit: 'count', isInclusive: false, ...spans }, question);
};
