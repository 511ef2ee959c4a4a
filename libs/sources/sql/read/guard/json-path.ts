// Follows a path into a JSON column, since the policy can have rules for single keys.
import { rulesOfItems, rulesUnder, type FieldRule } from '#libs/privacy';
import type { Scalar } from './grammar.ts';
import {
  blurred,
  isDocument,
  isPath,
  keysOf,
  pathTo,
  rewrite,
  ruledBy,
  STATEMENT,
  without,
  type Origins,
} from './origins.ts';
import type { Member } from './tree.ts';

/** Stands for any array index, because the rules treat all indexes alike. */
const INDEX = '0';
/** Stands for a key that the query does not name. The value under such a key is treated as a person's name. */
const UNKNOWN_KEY = 'full_name';

const PATH_STEP = /\.([\p{L}_][\p{L}\d_]*)|\."([^"\\*]*)"|\[(?:\*|\d+|last)\]/guy;

/**
 * Turns the values of a `Member`'s `keys` into the steps of a JSON path. Returns undefined if the steps cannot be known
 * from the query's text and parameters.
 */
export function pathSteps(notation: Member['notation'], written: (Scalar | undefined)[]): string[] | undefined {
  const texts = written.flatMap((key) => (typeof key === 'string' || typeof key === 'number' ? [String(key)] : []));
  if (texts.length < written.length || notation === 'values') return undefined;
  if (notation === 'items') return [INDEX];
  if (notation === 'keys') return texts;

  const [text = '', ...others] = texts;
  if (others.length > 0) return undefined;
  if (notation === 'array')
    return /^\{[^{}"\\]*\}$/.test(text) ? (text.match(/[^{},\s]([^{},]*[^{},\s])?/g) ?? []) : undefined;
  const steps = [...text.slice(1).matchAll(PATH_STEP)];
  const isPlain = `$${steps.map(([step]) => step).join('')}` === text;
  // PostgreSQL looks for a key in the items of an array too, so an index may come before any step.
  return isPlain ? steps.flatMap(([, bare, quoted]) => [INDEX, bare ?? quoted ?? INDEX]) : undefined;
}

const isIndex = (step: string): boolean => /^\s*[-+]?\d+$/.test(step);

/**
 * The rules that apply one step further down. A step of digits may be an index or a key, depending on what is stored.
 */
const rulesAt = (rules: FieldRule[], step: string): FieldRule[] =>
  isIndex(step) ? rulesOfItems(rules) : rulesUnder(rules, step);

/** The origins of the part of a value that the steps lead to. */
export function descend(origins: Origins, steps: string[] | undefined): Origins {
  if (steps?.length === 0) return origins;
  const keys = steps?.filter((step) => !isIndex(step)) ?? [UNKNOWN_KEY];
  return rewrite(steps && !origins.has(STATEMENT) ? origins : blurred(origins), (origin) => {
    if (isPath(origin)) return [pathTo([...keysOf(origin), ...keys])];
    return isDocument(origin) && steps ? ruledBy(steps.reduce(rulesAt, origin.rules), false) : [origin];
  });
}

/**
 * The origins of a JSON value's keys or type. These reveal no stored value, so the rules are dropped, unless a rule
 * covers every key or item.
 */
export function shapeOf(origins: Origins): Origins {
  const coversItems = ({ keys }: FieldRule): boolean => /^(\*|\d+)$/.test(keys.join('.'));
  return without(origins, (origin) => isPath(origin) || (isDocument(origin) && !origin.rules.some(coversItems)));
}
