import type { Query } from './tree.ts';

export type Scalar = string | number | boolean | null;

export interface Token {
  kind: 'string' | 'number' | 'parameter' | 'other';
  text: string;
  /** Whether a space or a comment comes before the token. */
  spaced: boolean;
  /**
   * The values that are sent as parameters in place of this token. `restored` is true if they came from a `[PII_…]`
   * token.
   */
  bound?: { values: Scalar[]; restored: boolean };
  /**
   * Set when the token holds instants and is compared with a time that has no zone. The instants are then converted to
   * the session's zone.
   */
  needsSessionZone?: boolean;
}

/** Exactly what is sent to the server. */
export interface Statement {
  text: string;
  values: Scalar[];
}

/** Scans, parses and writes the SQL of one dialect. A grammar refuses any syntax that it does not understand. */
export interface Grammar {
  /** Splits SQL text into tokens, and leaves comments out. */
  scan(text: string): Token[];
  /** The value of a string token. */
  unquote(text: string): string;
  parse(tokens: Token[]): Query;
  /**
   * Parses a view's definition. A definition is never sent, so it may use types and operators that the database
   * defines.
   */
  parseDefinition(tokens: Token[]): Query;
  render(tokens: Token[]): Statement;
  /** Normalizes a column's name to the spelling that a `Query` uses. */
  columnKey(name: string): string;
  functions: ReadonlySet<string>;
  /** Whether a table's name alone is an expression, standing for its whole row. */
  hasWholeRows: boolean;
  /** Whether an alias from the select list can be used inside other expressions. */
  hasAliasesInExpressions: boolean;
}

/** Joins tokens back into SQL, with `textOf` giving the text of each. */
export function spell(tokens: Token[], textOf: (token: Token, index: number) => string): string {
  return tokens.map((token, index) => (token.spaced && index > 0 ? ' ' : '') + textOf(token, index)).join('');
}

export const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/**
 * Returns the values of a literal or a parameter, or none if they are not certain. A Unicode string (`U&'…'`) is not
 * certain, because a later UESCAPE clause may change its escape character.
 */
export function tokenValues({ kind, text, bound }: Token, grammar: Grammar): Scalar[] {
  if (bound) return bound.values;
  if (kind === 'number') return /^\d+$/.test(text) ? [Number(text)] : [];
  return kind === 'string' && !/^u&/i.test(text) ? [grammar.unquote(text)] : [];
}
