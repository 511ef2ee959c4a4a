// Translates between a form's values and what Cloudflare stores: conditions into filters, and rows into groups' keys.
import { OpsError } from '#libs/base';
import { label } from '#libs/forms';
import type { Condition } from '#libs/messages';
import { unanswerable } from '#libs/sources/kit';
import type { CloudflareDataset, Dimension, Stored } from '../datasets/declaration.ts';

/** The most stored values and patterns for one condition. A range of addresses can take 256. */
const MAX_STORED = 1_024;

type Cell = string | number;

/** A condition in Cloudflare's terms: the column holds any of `stored`, or with `not`, none. */
interface Match {
  column: string;
  stored: Stored[];
  not: boolean;
}

export function dimensionOf({ fields }: CloudflareDataset, name: string): Dimension {
  const dimension = fields[name];
  if (!dimension) throw new Error(`${name} is no dimension here`);
  return dimension;
}

/** Whether every value is a name for some patterns, so that an event which fits none has no value. */
function isByPatterns({ open, values }: Dimension): boolean {
  return !open && !!values && Object.values(values).every(({ stored }) => stored);
}

/** Whether several stored values can make one group. */
export function isMerged({ keyOf, values = {} }: Dimension): boolean {
  return !!keyOf || Object.values(values).some(({ stored }) => stored);
}

function toMatch(dimension: Dimension, { op, values, not = false }: Condition): Match {
  const { column, absent = '' } = dimension;
  if (op === 'set' && !isByPatterns(dimension)) return { column, stored: [absent], not: !not };
  const wanted = op === 'set' ? Object.keys(dimension.values ?? {}) : values;
  const stored = dimension.among
    ? storedNumbers(dimension, op, wanted)
    : wanted.flatMap((value) => storedText(dimension, op, String(value)));
  if (stored.length <= MAX_STORED) return { column, stored: [...new Set(stored)], not };
  throw unanswerable({
    en: `The condition on ${label(dimension, 'en')} is too long to send. Name fewer values or ranges.`,
    ko: `${label(dimension, 'ko')} 조건이 너무 길어 보낼 수 없습니다. 값이나 대역의 수를 줄여 주세요.`,
  });
}

function storedNumbers(dimension: Dimension, op: Condition['op'], values: Cell[]): Stored[] {
  const { among = [], absent = '' } = dimension;
  const bound = Number(values[0]);
  const tests: Partial<Record<Condition['op'], (value: number) => boolean>> = {
    over: (value) => value > bound,
    atLeast: (value) => value >= bound,
    under: (value) => value < bound,
    atMost: (value) => value <= bound,
  };
  const kept = among.filter(tests[op] ?? ((value) => values.some((each) => Number(each) === value)));
  // Small numbers cannot be listed in a filter, so they go as ranges, the absent value too.
  const range = (from: number, last = from): Stored => ({ from, below: last + 1 });
  const none = values.includes('') ? [typeof absent === 'number' ? range(absent) : absent] : [];
  if (dimension.stored) return [...none, ...kept.flatMap((value) => dimension.stored?.(String(value)) ?? [])];
  return [
    ...none,
    ...(op === 'is' ? kept.map((value) => range(value)) : kept.slice(0, 1).map((first) => range(first, kept.at(-1)))),
  ];
}

function storedText(dimension: Dimension, op: Condition['op'], value: string): Stored[] {
  const { values = {}, absent = '' } = dimension;
  const spelt = dimension.spell?.(value) ?? value;
  if (op === 'is' || op === 'set') {
    if (value === '') return [absent];
    if (Object.hasOwn(values, value)) return values[value]?.stored ?? [value];
    return dimension.stored?.(value) ?? [value, spelt];
  }
  if (typeof absent === 'number') {
    // A status that starts with 5 is a 5xx.
    if (op === 'startsWith' && dimension.stored) return dimension.stored(value.padEnd(3, 'x'));
    const [en, ko] = [label(dimension, 'en'), label(dimension, 'ko')];
    throw new OpsError(
      { en: `A ${en} cannot be matched in part.`, ko: `${ko} 값은 일부만으로 찾을 수 없습니다.` },
      { code: 'form_invalid' },
    );
  }
  if (!/[%\\]/.test(spelt))
    return [{ like: `${op === 'startsWith' ? '' : '%'}${spelt}${op === 'endsWith' ? '' : '%'}` }];
  if (op === 'startsWith') return [{ from: spelt, below: `${spelt}\u{10FFFF}` }];
  throw unanswerable({
    en: `Cloudflare cannot search inside text for "${spelt}", because % and \\ have a meaning in its patterns. Give the whole value, or how it starts.`,
    ko: `Cloudflare의 검색에서는 %와 \\ 문자에 특별한 뜻이 있어 "${spelt}" 포함 여부로는 찾을 수 없습니다. 값 전체나 시작 부분을 알려 주세요.`,
  });
}

export function toFilter(dimension: Dimension, condition: Condition): object {
  // The group of events that have no value is named by empty text, which no pattern stands for.
  if (isByPatterns(dimension) && condition.values.includes('')) {
    const others = Object.keys(dimension.values ?? {}).filter((name) => !condition.values.includes(name));
    return toFilter(dimension, { ...condition, values: others, not: !condition.not });
  }
  const { column, stored, not } = toMatch(dimension, condition);
  const listed = stored.filter((each) => typeof each !== 'object');
  const [one, many] = not ? [`${column}_neq`, `${column}_notin`] : [column, `${column}_in`];
  const filters: object[] = [
    ...(listed.length > 1 ? [{ [many]: listed }] : listed.map((value) => ({ [one]: value }))),
    ...stored
      .filter((each) => typeof each === 'object')
      .map((each) => {
        if ('like' in each) return { [`${column}_${not ? 'notlike' : 'like'}`]: each.like };
        const [below, from] = [`${column}_lt`, `${column}_geq`];
        return not
          ? { OR: [{ [below]: each.from }, { [from]: each.below }] }
          : { [from]: each.from, [below]: each.below };
      }),
  ];
  if (filters.length > 1) return { [not ? 'AND' : 'OR']: filters };
  // With no value to match, the filter is one that every row passes, or that none does.
  return filters[0] ?? { [`${column}_${not ? 'geq' : 'lt'}`]: typeof dimension.absent === 'number' ? 0 : '' };
}

/** Tests a condition here, for the rows that Cloudflare cannot filter. */
export function toTest(dimension: Dimension, condition: Condition): (cell: Cell) => boolean {
  const { stored, not } = toMatch(dimension, condition);
  return (cell) => stored.some((each) => isStoredAs(cell, each)) !== not;
}

function isStoredAs(cell: Cell, stored: Stored): boolean {
  if (typeof stored !== 'object') return cell === stored;
  if (!('like' in stored)) return cell >= stored.from && cell < stored.below;
  const [text, core] = [String(cell), stored.like.replace(/^%|%$/g, '')];
  if (stored.like.startsWith('%')) return stored.like.endsWith('%') ? text.includes(core) : text.endsWith(core);
  return text.startsWith(core);
}

/** Returns the function that gives the group of a stored value. */
export function keyReader(dimension: Dimension): (cell: Cell) => string {
  const named = Object.entries(dimension.values ?? {}).filter(([, { stored }]) => stored);
  const isClosed = isByPatterns(dimension);
  return (cell) => {
    if (cell === '' || cell === dimension.absent) return '';
    const [name] = named.find(([, { stored = [] }]) => stored.some((each) => isStoredAs(cell, each))) ?? [];
    return name ?? (isClosed ? '' : (dimension.keyOf?.(String(cell)) ?? String(cell)));
  };
}
