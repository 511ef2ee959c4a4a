// Lifts a limit, such as "goes over 2% for 5 min" or "분당 100건 넘으면", and fits it to the one figure of a form.
import type { Dataset, Measure, Unit } from '#libs/forms';
import type { Form, Threshold } from '#libs/messages';
import { DIGITS, quantitiesAt } from '../forms/words/quantities.ts';
import { DAY_MS, LENGTH, lengthMs } from './lengths.ts';
import type { Question } from './question.ts';
import { lift, pattern, source, type Sentence } from './sentence.ts';

export interface Amount {
  value: number;
  /** Absent for a bare number. */
  unit?: Unit | undefined;
}

export interface Limit extends Amount, Pick<Threshold, 'op' | 'perMs' | 'forMs'> {
  /** "Reaches" and 이상 include the value itself. */
  isInclusive: boolean;
}

export const AMOUNT = source`(?<![\w.,])(?<amount>(?:${DIGITS})(?: ?(?:thousand|million|billion|[십백천]?만|[백천억])|[km](?![a-z]))?
  (?: ?(?:%|(?:percent|pct|ms|milliseconds?|s|secs?|seconds?|[kmgt]b|gigs?|times)\b|퍼센트|프로|퍼|밀리초|초(?!과)|[메기]가|테라|[개건번회명]))?)
  (?![\w.,]?\w| (?:min|hour|day|week|month))`;

const MOVES = source`(?:(?:is|are|gets?|go(?:es)?|climbs?|rises?|stays?|remains?|jumps?|spikes?|creeps?|grows?|runs?|sits?|has|have|sees?|throws?|returns?|serves?|
  (?<falls>drops?|falls?|dips?|sinks?))(?: (?:back|up|down))? )?`;
const ENGLISH = pattern`(?:\b|(?=[<>]))${MOVES}(?:(?<over>over|above|past|beyond|exceeds?|pass(?:es)?|cross(?:es)?|tops|breaks|(?:more|greater|higher|slower|bigger|larger) than|>)|
  (?<under>under|below|(?:less|fewer|lower) than|<)|(?<reaches>hits?|reach(?:es)?|at least|>=|to)) ?${AMOUNT}`;
const KOREAN = pattern`${AMOUNT}(?:[을를이가]|보다|이라도|라도)? ?(?:(?<over>넘(?:으|어가|어서|기|게 [가-힣]{1,3})|초과(?:하|되|이|로 [가-힣]{1,4})?|(?:많아|높아|커|느려)지|위로 [가-힣]{1,3})|
  (?<under>(?:밑|아래|미만|이하)(?:으?로 ?(?:떨어지|내려가|빠지|돌아오|내려오|가|줄|되)|이|되| 되)?|(?:낮아|적어)지)|(?<reaches>이상(?:이| ?되|으로 [가-힣]{1,4}| [가-힣]{1,3})?|되|찍으|이|에? ?도달하))면`;
/** "2% 넘는 상태가 5분 지속되면" says the length after the limit. It is turned round, so that one pattern reads both. */
const LASTS = pattern`(?<side>넘|이상|초과|이하|미만|밑|아래)(?:는|은|인|한|게|어서|으로|로|이)?(?: (?:상태[가로]|게|채로))? (?<length>${LENGTH}) ?(?:이상|넘게|동안|간)? ?(?:지속|계속|유지|이어)[되지하]면`;

const PER = pattern`(?:\b(?:per|an?|each|every) |/ ?)(?<length>${LENGTH}|(?:s|sec|second|m|min|minute|h|hr|hour|day)\b)|
  \b(?:in|within|over) (?:any |an? |the (?:last|past) )?(?<length>${LENGTH}|(?:minute|hour|day)\b)(?: window| period)?|
  (?<length>(?!\d+ )${LENGTH}|초|분|시간|일)(?: ?당| ?(?:안|내|사이)?에)(?![가-힣])|(?<length>하루)(?! ?동안)`;
const FOR = pattern`\b(?:(?:sustained|lasting)(?: for)?|(?:and stays there )?for|(?:only )?if it (?:stays|lasts)(?: there)?(?: for)?)(?: (?:at least|more than|over|longer than))? (?<length>${LENGTH})(?: straight| in a row| or (?:more|longer)| running)?|
  (?<![\d가-힣])(?<length>${LENGTH}) ?(?:(?:이상|넘게|동안|간)? ?(?:계속|지속|유지)(?:되면|해서)?|이상|넘게|동안|간|연속(?:으로)?|내내)(?![가-힣])`;

export function readAmount(words: string): Amount | undefined {
  const typed = new RegExp(DIGITS).exec(words)?.[0] ?? '';
  const { end, senses: [sense] = [] } = quantitiesAt(words, { typed, start: 0 }).at(-1) ?? {};
  if (end !== words.length || sense?.kind !== 'number') return undefined;
  return { value: sense.values[0] ?? 0, unit: sense.unit ?? (sense.isCount ? 'count' : undefined) };
}

/** Lifts "a minute" and "for 5 min". */
export function liftSpans(sentence: Sentence): Pick<Threshold, 'perMs' | 'forMs'> {
  const [lasting, per] = [lift(sentence, FOR)?.length, lift(sentence, PER)?.length];
  return { ...(per && { perMs: lengthMs(per) }), ...(lasting && { forMs: lengthMs(lasting) }) };
}

export function liftLimit(sentence: Sentence): Limit | undefined {
  sentence.text = sentence.text
    .replace(LASTS, (_, side: string, length: string) => `${side === '넘' ? '넘으' : side}면 ${length} 동안`)
    .replace(/(?<=\d[km]? ?)(?:rp|req\/|qp)([sm])\b/i, ' requests per $1');
  const { amount: words, over, under, reaches, falls } = lift(sentence, ENGLISH) ?? lift(sentence, KOREAN) ?? {};
  const amount = words === undefined ? undefined : readAmount(words);
  if (!amount || (over && falls)) return undefined;
  const op = (under ?? falls) !== undefined || (reaches && amount.value === 0) ? 'under' : 'over';
  return { ...amount, op, isInclusive: reaches !== undefined || !!under?.includes('이하'), ...liftSpans(sentence) };
}

/** A bare number could be in either unit if it is this small: 0.05 may be 5%, and 2 may be two seconds. */
const LEAST_BARE: Partial<Record<Unit, number>> = { count: 0, percent: 1, ms: 50 };

/** Returns the amount in the unit of a figure, if it can be in that unit. */
export function inUnit({ value, unit }: Amount, wanted: Unit): number | undefined {
  if (unit === 'seconds' && wanted === 'ms') return value * 1_000;
  if (wanted === 'percent' && value > 100) return undefined;
  return unit === wanted || (unit === undefined && value >= (LEAST_BARE[wanted] ?? Infinity)) ? value : undefined;
}

/** Up to here, the difference between "10 or more" and "over 10" is worth an odd-looking limit. */
const SMALL_COUNT = 20;

/** Returns the form of the one figure that the limit is about, and the rule. */
export function fitLimit(
  limit: Limit,
  { form, subject, isPointer }: Question,
): { form: Form; rule: Threshold } | undefined {
  const { by, order: _order, top, compare, grain, window, share, having, ...figure } = form;
  // An earlier answer lends its figure, however it was arranged. Words that arrange one ask for something else.
  if (share ?? having ?? (isPointer ? undefined : (by ?? top ?? compare))) return undefined;
  const ruleIn = (unit: Unit, perMs?: number): Threshold | undefined => {
    const value = inUnit(limit, unit);
    if (value === undefined) return undefined;
    const step = limit.isInclusive && unit === 'count' && value <= SMALL_COUNT ? (limit.op === 'over' ? -1 : 1) : 0;
    const { op, forMs } = limit;
    return { kind: 'threshold', op, value: value + step, ...(perMs && { perMs }), ...(forMs && { forMs }) };
  };

  if (subject.kind === 'report') return undefined;
  if (subject.kind === 'resource') {
    const rule = form.show || limit.perMs || (isPointer && !form.count) ? undefined : ruleIn('count');
    return rule && { form: { ...figure, ...(window && { window }) }, rule };
  }

  const isPerSecond = limit.perMs === 1_000;
  const chosen = chooseMeasure(withWholeRoots(figure), subject, limit);
  const measure = chosen && subject.measures[chosen.show[0] ?? ''];
  if (!chosen || !measure) return undefined;
  // "Reaches 80%" does not say from which side, if more is better.
  if (limit.isInclusive && limit.op === 'over' && measure.higherIsBetter) return undefined;
  const ownSpan = isPointer ? undefined : (grain ?? window);
  const perMs = isPerSecond ? undefined : (limit.perMs ?? spanMs(ownSpan));
  // "100k views today" is about the period's total so far.
  const isTotal = ownSpan !== undefined && perMs === undefined;
  if (isTotal && !(measure.adds && limit.op === 'over' && /^(?:today|this (?:week|month))$/.test(ownSpan)))
    return undefined;
  if (!isTotal && limit.perMs && ownSpan && spanMs(ownSpan) !== limit.perMs) return undefined;
  const rule = ruleIn(measure.unit, perMs ?? (isPointer && measure.adds ? spanMs(grain ?? window) : undefined));
  return rule && { form: isTotal ? { ...chosen, window } : chosen, rule };
}

const API_ROOT = /^\/(?:api|(?:api\/)?v\d+)\/?$/;

/** Nobody calls "/v1" itself. A limit on it is about the paths under it, and would otherwise count nothing. */
function withWholeRoots(form: Form): Form {
  const where = form.where?.map((one) =>
    one.field === 'path' && one.op === 'is' && one.values.every((path) => API_ROOT.test(String(path)))
      ? { ...one, op: 'startsWith' as const, values: one.values.map((path) => String(path).replace(/\/?$/, '/')) }
      : one,
  );
  return { ...form, ...(where && { where }) };
}

/** The length of a grain, or of a period such as "last 10 minutes", if that is a day at most. */
function spanMs(words = ''): number | undefined {
  const length = /^(?:last )?(\d+ ?[mhd](?:inutes?|ours?|ays?)?|hour|minute)$/.exec(words)?.[1];
  const ms = length === undefined ? undefined : lengthMs(length);
  return ms !== undefined && ms <= DAY_MS ? ms : undefined;
}

/** The limit's unit tells which figure is meant: "5xx over 2%" is a rate, and "5xx over 100" is a count. */
function chooseMeasure(form: Form, { measures }: Dataset, limit: Limit): (Form & { show: string[] }) | undefined {
  const all = Object.entries(measures);
  const [usual = ''] = Object.keys(measures);
  const isPlainCount = (form.show ?? [usual]).join() === usual;
  if (limit.perMs === 1_000) return isPlainCount && measures.perSecond ? { ...form, show: ['perSecond'] } : undefined;

  const fits = ({ unit }: Measure): boolean => inUnit(limit, unit) !== undefined;
  const shown = all.filter(([name, measure]) => (form.show ?? [usual]).includes(name) && fits(measure));
  if (shown.length > 0) return shown.length === 1 ? { ...form, show: shown.map(([name]) => name) } : undefined;
  if (!isPlainCount || limit.unit !== 'percent') return undefined;

  const { where = [], ...rest } = form;
  for (const [name, { rateOf }] of all) {
    const others = where.filter(
      (one) => one.not || one.field !== rateOf?.field || one.values.join() !== rateOf.values.join(),
    );
    if (others.length < where.length) return { ...rest, ...(others.length > 0 && { where: others }), show: [name] };
  }
  return undefined;
}
