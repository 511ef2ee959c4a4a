import type { Query } from './tree.ts';

export type Scalar = string | number | boolean | null;

export interface Token {
  kind: 'string' | 'number' | 'parameter' | 'other';
  text: string;
  /** Whether a space or a comment comes before it. */
  spaced: boolean;
  /** The values sent in its place. `restored` is set if they came from a token for personal data. */
  bound?: { values: Scalar[]; restored: boolean };
  /** Set when it holds instants, and is compared with a time that has no zone. */
  needsSessionZone?: boolean;
}

/** Exactly what is sent to the server. */
export interface Statement {
  text: string;
  values: Scalar[];
}

/** How one dialect is read. Whatever it does not understand, it refuses. */
export interface Grammar {
  /** Leaves comments out. */
  scan(text: string): Token[];
  /** The value of a string token. */
  unquote(text: string): string;
  parse(tokens: Token[]): Query;
  /** For a view's definition, which is never sent and so may hold the database's own types and operators. */
  parseDefinition(tokens: Token[]): Query;
  render(tokens: Token[]): Statement;
  /** The spelling by which a column is known in a `Query`. */
  columnKey(name: string): string;
  functions: ReadonlySet<string>;
  /** Whether a table's name alone is an expression, standing for its whole row. */
  hasWholeRows: boolean;
  /** Whether an output's name can be used inside other expressions. */
  hasAliasesInExpressions: boolean;
}

/** Joins tokens back into SQL, with `textOf` giving the text of each. */
export function spell(tokens: Token[], textOf: (token: Token, index: number) => string): string {
  return tokens.map((token, index) => (token.spaced && index > 0 ? ' ' : '') + textOf(token, index)).join('');
}

export const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** What a literal or a parameter holds, where that is certain. A Unicode string's escape character may follow it. */
export function tokenValues({ kind, text, bound }: Token, grammar: Grammar): Scalar[] {
  if (bound) return bound.values;
  if (kind === 'number') return /^\d+$/.test(text) ? [Number(text)] : [];
  return kind === 'string' && !/^u&/i.test(text) ? [grammar.unquote(text)] : [];
}
