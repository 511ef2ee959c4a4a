import { loadModule, parseSync, scanSync, type Node } from 'libpg-query';
import { messageOf } from '#libs/base';
import { spell, words, type Grammar, type Scalar, type Statement, type Token } from '../guard/grammar.ts';
import { notARead, notOneQuery, syntax } from '../guard/refusals.ts';
import { nodeKind } from '../guard/syntax.ts';
import type { Query } from '../guard/tree.ts';
import { FUNCTIONS } from './functions.ts';
import { toQuery } from './tree.ts';

await loadModule();

/**
 * The kind of each token, by the lexer's token number. Numbers are used because the lexer has no name for some tokens.
 */
const KINDS: Record<number, Token['kind']> = {
  260: 'number',
  261: 'string',
  262: 'string',
  263: 'number',
  264: 'number',
  266: 'number',
  267: 'parameter',
};

const READS = words('SelectStmt ExplainStmt VariableShowStmt');

function orRefuse<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    // The parser's message quotes the text where it stopped. A quoted literal is removed, because it may be personal.
    throw syntax(messageOf(error).replace(/ at or near "(?:\w*&?'|\$\w*\$|\d).*/s, ' at a literal'));
  }
}

function scan(text: string): Token[] {
  const bytes = Buffer.from(text);
  return orRefuse(() => scanSync(text))
    .tokens.filter(({ tokenName }) => !tokenName.endsWith('_COMMENT'))
    .map(({ tokenType, start, end }, index, tokens) => ({
      kind: KINDS[tokenType] ?? 'other',
      text: bytes.toString('utf8', start, end),
      spaced: tokens[index - 1]?.end !== start,
    }));
}

function statementsIn(text: string): (Node | undefined)[] {
  return text === '' ? [] : (orRefuse(() => parseSync(text)).stmts ?? []).map(({ stmt }) => stmt);
}

function unquote(literal: string): string {
  const [statement] = statementsIn(`SELECT ${literal}`);
  const [target] = (statement && 'SelectStmt' in statement && statement.SelectStmt.targetList) || [];
  const value = target && 'ResTarget' in target ? target.ResTarget.val : undefined;
  return (value && 'A_Const' in value && value.A_Const.sval?.sval) || '';
}

/** Builds the statement to send, and gives the byte offset at which each token ends in it. */
function render(tokens: Token[]): { statement: Statement; ends: number[] } {
  const values: Scalar[] = [];
  // A repeated parameter keeps its number, or GROUP BY would not recognize an expression that holds it.
  const placeholders = new Map<string, string>();
  const ends: number[] = [];
  const text = spell(tokens, ({ text, bound, spaced, needsSessionZone }, index) => {
    const cast = needsSessionZone ? '::timestamptz' : '';
    const key = JSON.stringify([text, bound?.values, cast]);
    if (bound && !placeholders.has(key)) {
      placeholders.set(key, ` ${bound.values.map((value) => `$${values.push(value)}${cast}`).join(', ')} `);
    }
    const written = placeholders.get(key) ?? text;
    ends.push((ends.at(-1) ?? 0) + Number(spaced && index > 0) + Buffer.byteLength(written));
    return written;
  });
  return { statement: { text, values }, ends };
}

function parse(tokens: Token[], isDefinition: boolean): Query {
  const { statement, ends } = render(tokens);
  const statements = statementsIn(statement.text);
  const kinds = statements.map((one) => nodeKind(one ?? {}));
  if (kinds.some((kind) => !READS.has(kind))) throw notARead();
  if (kinds.join() !== 'SelectStmt') throw notOneQuery();

  // The parser locates a negative number at its minus sign, so skip signs and opening brackets to reach the number.
  const tokenAt = (offset: number): number =>
    ends.findIndex((end, index) => end > offset && !['-', '('].includes(tokens[index]?.text ?? ''));
  return toQuery(statements[0], { tokenAt, isDefinition });
}

export const grammar: Grammar = {
  scan,
  unquote,
  parse: (tokens) => parse(tokens, false),
  parseDefinition: (tokens) => parse(tokens, true),
  render: (tokens) => render(tokens).statement,
  columnKey: (name) => name,
  functions: FUNCTIONS,
  hasWholeRows: true,
  hasAliasesInExpressions: false,
};
