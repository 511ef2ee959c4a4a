// The origins of a value are the set of things that it was made from: stored columns, literals, and marks such as
// "personal". The guard computes them for every expression in a query.
import { strictestAccess, type FieldRule } from '#libs/privacy';
import type { TimeType } from './tree.ts';

/**
 * Marks a value that may not be read. A query that uses such a value is refused at once. In a view's definition, the
 * mark passes on to the view's columns.
 */
export const DENIED = 'denied';
export const PERSONAL = 'personal';
/**
 * Marks the true-or-false result of a condition on personal data. The result may be shown, because WHERE reveals as
 * much. A value that is computed from the result may not be shown.
 */
export const TESTED = 'tested';
/** Marks the SQL text of another database session. The literals in that text are treated as personal. */
export const STATEMENT = 'statement';
/**
 * Marks a value that is computed from stored values. If the value is JSON, the query chose its keys, so the keys do not
 * show what it holds.
 */
export const COMPUTED = 'computed';

type Mark = typeof DENIED | typeof PERSONAL | typeof TESTED | typeof STATEMENT | typeof COMPUTED;

/** The table, column and JSON keys of a stored value, as JSON text so that a `Set` holds each path only once. */
type Path = `[${string}`;

/** JSON that is still as it was stored, so the rules of its paths can be applied to the result. */
export interface Document {
  rules: FieldRule[];
  isWhole: boolean;
}

/** One origin of a value. A number stands for a literal or a parameter, and is the index of its token. */
type Origin = Mark | TimeType | Path | Document | number;

/** What a value was made from. */
export type Origins = ReadonlySet<Origin>;

export const NONE: Origins = new Set();

/** Limits the length of a path, which a recursive query could otherwise extend for ever. */
const MAX_PATH_KEYS = 6;

export const merge = (all: Origins[]): Origins => new Set(all.flatMap((origins) => [...origins]));

export function rewrite(origins: Origins, change: (origin: Origin) => Iterable<Origin>): Origins {
  return new Set([...origins].flatMap((origin) => [...change(origin)]));
}

export const without = (origins: Origins, isDropped: (origin: Origin) => boolean): Origins =>
  new Set([...origins].filter((origin) => !isDropped(origin)));

export const pathTo = (keys: string[]): Path => JSON.stringify(keys.slice(-MAX_PATH_KEYS)) as Path;
export const isPath = (origin: Origin): origin is Path => typeof origin === 'string' && origin.startsWith('[');
export const keysOf = (path: Path): string[] => JSON.parse(path) as string[];
export const pathsIn = (origins: Origins): string[][] => [...origins].filter(isPath).map(keysOf);

export const isDocument = (origin: Origin): origin is Document => typeof origin === 'object';
export const isTime = (origin: Origin): boolean => origin === 'date' || origin === 'timestamp' || origin === 'instant';

/** The origins of a value that has these rules. */
export function ruledBy(rules: FieldRule[], isWhole: boolean): Origins {
  const own = strictestAccess(rules.filter(({ keys }) => keys.length === 0));
  if (own === 'denied') return new Set([DENIED]);
  const origins = new Set<Origin>(own ? [PERSONAL] : []);
  return rules.some(({ keys }) => keys.length > 0) ? origins.add({ rules, isWhole }) : origins;
}

/**
 * Applies the strictest rule of any part of a value to the whole value. Used when a query changes the value in a way
 * that the guard cannot follow.
 */
export function blurred(origins: Origins): Origins {
  return rewrite(origins, (origin) => {
    if (isDocument(origin)) return [strictestAccess(origin.rules) === 'denied' ? DENIED : PERSONAL];
    return [origin === STATEMENT ? PERSONAL : origin];
  });
}
