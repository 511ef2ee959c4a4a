// The origins of a value are the set of things that it was made from: stored columns, literals, and marks such as
// "personal". The guard computes them for every expression in a query.
import { strictestAccess, type FieldRule } from '#libs/privacy';
import type { TimeType } from './tree.ts';

/** A query is refused as soon as it meets this. In a view's definition it is followed to the view's columns. */
export const DENIED = 'denied';
export const PERSONAL = 'personal';
/**
 * The truth of a condition on personal data. It may be shown, since WHERE reveals as much. What is computed from it may
 * not.
 */
export const TESTED = 'tested';
/** The SQL text of another session, whose literals are personal. */
export const STATEMENT = 'statement';
/** Computed from stored values. If it is JSON, the query chose its keys, so they do not tell what it holds. */
export const COMPUTED = 'computed';

type Mark = typeof DENIED | typeof PERSONAL | typeof TESTED | typeof STATEMENT | typeof COMPUTED;

/** The table, column and JSON keys of a stored value. It is text so that a set holds each once. */
type Path = `[${string}`;

/** JSON that is still as it was stored, so the rules of its paths can be applied to the result. */
export interface Document {
  rules: FieldRule[];
  isWhole: boolean;
}

/** A number is a literal or a parameter, by its token's index. */
type Origin = Mark | TimeType | Path | Document | number;

/** What a value was made from. */
export type Origins = ReadonlySet<Origin>;

export const NONE: Origins = new Set();

/** A recursive query could lengthen a path for ever. */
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

/** For a value that is changed in a way that is not followed: the strictest rule of any part then covers all of it. */
export function blurred(origins: Origins): Origins {
  return rewrite(origins, (origin) => {
    if (isDocument(origin)) return [strictestAccess(origin.rules) === 'denied' ? DENIED : PERSONAL];
    return [origin === STATEMENT ? PERSONAL : origin];
  });
}
