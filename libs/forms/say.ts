// Says a form in words. Every answer begins with this, so that a misreading shows. The rules read the words back as the
// same form, so an asker can copy them, edit a part and ask again.
import type { Language, Phrase } from '#libs/base';
import type { Condition, Form, Operator } from '#libs/messages';
import { sayComparison, sayGrain, sayPeriod } from './periods/index.ts';
import { label, valueLabel, type Field, type Subject, type Unit } from './subject.ts';

const SEPARATOR = ' · ';
/** A value with this shape is recognized without quotation marks. */
const PLAIN = /^(?:\/[\w/.-]*\w|[\d.]+(?:\/\d+)?|[1-5][\dx]x)$/;
const UNITS: Record<Unit, string> = { count: '', bytes: ' B', percent: '%', ms: ' ms', seconds: ' s' };

/** How each operator is said. `$` stands for the values. */
const OPERATORS: Record<Operator, Phrase> = {
  is: { en: '$', ko: '$' },
  contains: { en: 'containing $', ko: '$ 포함' },
  startsWith: { en: 'starting with $', ko: '$ 시작' },
  endsWith: { en: 'ending in $', ko: '$ 끝' },
  over: { en: 'over $', ko: '$ 초과' },
  atLeast: { en: 'at least $', ko: '$ 이상' },
  under: { en: 'under $', ko: '$ 미만' },
  atMost: { en: 'at most $', ko: '$ 이하' },
  within: { en: '$', ko: '$' },
  set: { en: 'present', ko: '있음' },
};

const EXACTLY: Phrase = { en: 'exactly $', ko: '= $' };

const COUNT: Field = { en: 'count', ko: '개수', type: 'number' };
const COMPUTED: Record<string, Phrase> = {
  count: COUNT,
  change: { en: 'change', ko: '증감' },
  share: { en: 'share', ko: '비율' },
};

export function sayForm(form: Form, subject: Subject, language: Language): string {
  const { scope, show = [], where = [], share = [], by = [], grain, having = [], window, compare, order, top } = form;
  const pick = (en: string, ko: string): string => ({ en, ko })[language];
  const measures: Record<string, Field> = subject.kind === 'dataset' ? subject.measures : { count: COUNT };
  const name = (part: string): string =>
    label(measures[part] ?? subject.fields[part] ?? COMPUTED[part] ?? { en: part, ko: part }, language);
  const condition = (each: Condition): string => sayCondition(each, subject.fields[each.field], language);
  const groupings = by.map((field) => pick(`by ${name(field)}`, `${name(field)}별`));
  const everywhere = subject.scope && label(subject.fields[subject.scope] ?? subject, language).replace(/s$/, '');

  const parts = [
    label(subject, language) + (show.length > 0 ? `: ${show.map(name).join(', ')}` : ''),
    scope === 'all' ? pick(`all ${everywhere}s`, `전체 ${everywhere}`) : scope?.join(', '),
    ...where.map(condition),
    ...share.map((each) => pick(`share of ${condition(each)}`, `${condition(each)} 비율`)),
    ...groupings,
    grain && sayGrain(grain)[language],
    ...having.map((each) => sayCondition(each, measures[each.field], language)),
    order && sayOrder(order.direction, order.by && name(order.by))[language],
    top && pick(`first ${top}`, `${top}개까지`),
    form.count && pick('how many', '몇 개'),
    window && sayPeriod(window)[language],
    compare && pick(`compared with ${sayComparison(compare).en}`, `${sayComparison(compare).ko} 대비`),
  ];
  const said = parts.filter(Boolean).join(SEPARATOR);
  return said.charAt(0).toUpperCase() + said.slice(1);
}

export function sayCondition({ op, values, not }: Condition, field: Field = COUNT, language: Language): string {
  const said = values.map((value) => (op === 'within' ? sayPeriod(String(value))[language] : sayValue(value)));
  // Where a plain value is looked for inside the field, equality has to be said.
  const wording = op === 'is' && field.match ? EXACTLY : OPERATORS[op];
  const test = wording[language].replace('$', () => said.join({ en: ' or ', ko: ' 또는 ' }[language]));
  const name = label(field, language);
  if (op === 'set' && not) return { en: `no ${name}`, ko: `${name} 없음` }[language];
  return not ? { en: `${name} not ${test}`, ko: `${name} ${test} 제외` }[language] : `${name} ${test}`;

  function sayValue(value: string | number): string {
    if (typeof value === 'number') return value + UNITS[field.unit ?? 'count'];
    const isNamed = op === 'is' && (field.type === 'flag' || Object.hasOwn(field.values ?? {}, value));
    if (isNamed) return valueLabel(field, value, language);
    return PLAIN.test(value) ? value : `“${value}”`;
  }
}

function sayOrder(direction: 'asc' | 'desc', by: string | undefined): Phrase {
  const [en, ko] = direction === 'desc' ? ['descending', '내림차순'] : ['ascending', '오름차순'];
  return by ? { en: `sorted by ${by} ${en}`, ko: `${by} 기준 ${ko}` } : { en, ko };
}
