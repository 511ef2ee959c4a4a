// Says a condition as a part of a reading, in words that the rules read back as the same condition.
import type { Language, Phrase } from '#libs/base';
import { formatCount, type Condition, type Operator } from '#libs/messages';
import { sayPeriod } from './periods/index.ts';
import { label, valueLabel, type Field, type Shorthand, type Unit } from './subject.ts';

/** A value with this shape is recognized without quotation marks. */
const PLAIN = /^(?:\/[\w/.-]*\w|[\d.]+(?:\/\d+)?|[1-5][\dx]x)$/;
/** Up to this many values are clearer than a phrase that stands for them. */
const MAX_SPELLED_VALUES = 2;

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

const SYMBOLS: Record<Unit, string> = { count: '', bytes: ' B', percent: '%', ms: ' ms', seconds: ' s' };
const BYTE_MULTIPLES = { TB: 1e12, GB: 1e9, MB: 1e6, kB: 1e3 };

export const COUNT: Field = { en: 'count', ko: '개수', type: 'number' };

/** `phrases` are the subject's. One that means exactly the condition is said in its place, as "uncached" is. */
export function sayCondition(
  condition: Condition,
  field: Field = COUNT,
  language: Language,
  phrases: Shorthand[] = [],
): string {
  const { op, not } = condition;
  const whole = phraseFor(condition, phrases)?.[language] ?? selfNamed(condition, field, language);
  if (whole) return not ? { en: `excluding ${whole}`, ko: `${whole} 제외` }[language] : whole;

  const name = label(field, language);
  if (op === 'set' && not) return { en: `no ${name}`, ko: `${name} 없음` }[language];
  // Where a plain value is looked for inside the field, equality has to be said.
  const wording = op === 'is' && field.match ? EXACTLY : OPERATORS[op];
  const test = wording[language].replace('$', () => sayValues(condition, field, language));
  return not ? { en: `${name} not ${test}`, ko: `${name} ${test} 제외` }[language] : `${name} ${test}`;
}

/** "Paused or pending". */
export function sayValues({ op, values }: Condition, field: Field, language: Language): string {
  const said = values.map((value) => {
    if (op === 'within') return sayPeriod(String(value))[language];
    if (typeof value === 'number') return sayAmount(value, field.unit);
    const isNamed = op === 'is' && (field.type === 'flag' || Object.hasOwn(field.values ?? {}, value));
    if (isNamed) return valueLabel(field, value, language);
    return PLAIN.test(value) ? value : `“${value}”`;
  });
  return said.join({ en: ' or ', ko: ' 또는 ' }[language]);
}

/** Never rounds, because a threshold must read back as the same number. */
function sayAmount(amount: number, unit: Unit = 'count'): string {
  const multiple = Object.entries(BYTE_MULTIPLES).find(([, size]) => amount >= size && amount % (size / 4) === 0);
  if (unit === 'bytes' && multiple) return `${amount / multiple[1]} ${multiple[0]}`;
  return (Number.isInteger(amount) && amount >= 10_000 ? formatCount(amount) : amount) + SYMBOLS[unit];
}

/** The label of the first phrase that stands for the condition, leaving its `not` aside. */
function phraseFor({ field, op, values }: Condition, phrases: Shorthand[]): Phrase | undefined {
  if (op !== 'set' && values.length <= MAX_SPELLED_VALUES) return undefined;
  const meaning = JSON.stringify({ where: [{ field, op, values }] });
  return (
    phrases
      .filter(({ means }) => JSON.stringify(means) === meaning)
      .map((phrase) => ({ en: label(phrase, 'en'), ko: label(phrase, 'ko') }))
      // A phrase that begins with a pattern has no label.
      .find(({ en, ko }) => !/[(~]/.test(en + ko))
  );
}

/** A value that begins as its field does needs no name before it: "cache miss", not "cache status cache miss". */
function selfNamed({ op, values }: Condition, field: Field, language: Language): string | undefined {
  const [value = ''] = values;
  if (op !== 'is' || values.length > 1 || field.valuesNeedName || !field.values?.[value]) return undefined;
  const said = valueLabel(field, value, language);
  const [head, ...rest] = label(field, language).split(' ');
  return rest.length > 0 && said.split(/[ /]/, 1)[0] === head && said !== head ? said : undefined;
}
