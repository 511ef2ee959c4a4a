// Walks a parser's JSON. Both dialects use it to build the guard's own tree (`tree.ts`).
import { unsupported } from './refusals.ts';
import { operation, single, type Expression } from './tree.ts';

/**
 * What to do with a parser's nodes. In both parsers' JSON, a capitalized key is a node's kind, and any other key is a
 * field.
 */
export interface NodeRules {
  /** The kinds and fields that need their own handler, each with that handler. */
  special: Record<string, (node: never) => Expression[]>;
  /** Kinds that compute a value from whatever they hold. */
  operations: ReadonlySet<string>;
  /** Kinds that only hold other nodes. */
  containers: ReadonlySet<string>;
  /** Kinds and fields that can hold no reference to data. */
  inert: ReadonlySet<string>;
  isFlag(node: never): boolean;
}

/**
 * Finds the expressions in a parser's JSON. Every field is searched, so that none can be overlooked. A kind of node
 * that no rule covers is refused.
 */
export function expressionsIn(json: unknown, rules: NodeRules): Expression[] {
  if (typeof json !== 'object' || json === null) return [];
  if (Array.isArray(json)) return json.flatMap((item) => expressionsIn(item, rules));
  return Object.entries(json).flatMap(([key, node]: [string, unknown]) => {
    const found = expressionsOf(key, node, rules);
    const isFlag = /^[A-Z]/.test(key) && found[0]?.kind !== 'value' && rules.isFlag({ [key]: node } as never);
    return isFlag ? [{ kind: 'flag', of: single(found) }] : found;
  });
}

function expressionsOf(key: string, node: unknown, rules: NodeRules): Expression[] {
  if (rules.inert.has(key)) return [];
  // `hasOwn` is needed because one of PostgreSQL's fields is named `constructor`.
  const special = Object.hasOwn(rules.special, key) && rules.special[key];
  if (special) return special(node as never);
  if (rules.operations.has(key)) return [operation(expressionsIn(node, rules))];
  if (rules.containers.has(key) || /^[a-z]/.test(key)) return expressionsIn(node, rules);
  throw unsupported(key);
}

/** Refuses the query if any field of `rest` is in use. Callers first take out the fields that they understand. */
export function refuseAny(rest: object): void {
  const used = Object.entries(rest).find(([, value]) => (Array.isArray(value) ? value.length > 0 : Boolean(value)));
  if (used) throw unsupported(used[0]);
}

export const nodeKind = (node: object | string): string =>
  typeof node === 'string' ? node : (Object.keys(node)[0] ?? '');
