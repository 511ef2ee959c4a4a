import { init, Parser } from '@guanmingchiu/sqlparser-ts';
import { messageOf } from '#libs/base';
import { spell, words, type Grammar, type Scalar, type Statement, type Token } from '../guard/grammar.ts';
import { splitInstant } from '../guard/instants.ts';
import { notARead, notOneQuery, syntax, tooComplex, wildcard } from '../guard/refusals.ts';
import type { Query } from '../guard/tree.ts';
import { columnKey } from './expressions.ts';
import { FUNCTIONS } from './functions.ts';
import { scan, unquote } from './lexer.ts';
import type * as my from './nodes.ts';
import { keywordOf, standIns } from './stand-ins.ts';
import { toQuery } from './tree.ts';

await init();

const OPENERS = words('SELECT WITH VALUES TABLE (');
const COMMANDS =
  words(`INSERT REPLACE UPDATE DELETE TRUNCATE CREATE ALTER DROP RENAME GRANT REVOKE SET CALL DO LOAD LOCK
  UNLOCK HANDLER KILL FLUSH RESET OPTIMIZE ANALYZE REPAIR PREPARE EXECUTE START BEGIN COMMIT ROLLBACK USE SHUTDOWN`);
/**
 * Limits the operators and words in a query. The parser recurses once for each operator in a chain, and does not
 * recover from a stack overflow.
 */
const MAX_OPERATORS = 1_000;

/** Writes are recognized by their keywords, since the parser does not know every statement that writes. */
function refuseWrites(tokens: Token[]): void {
  const keywords = tokens.map(keywordOf);
  for (const [index, keyword] of keywords.entries()) {
    const before = keywords[index - 1] ?? ';';
    if (before === '.') continue;
    if (before === ';' && COMMANDS.has(keyword)) throw notARead();
    if (['INTO', 'LOCK', 'UPDATE', 'DELETE'].includes(keyword)) throw notARead();
    if (keyword === 'TABLE') throw wildcard();
  }
  if (!OPENERS.has(keywords[0] ?? '')) throw notOneQuery();
}

function statementsIn(tokens: Token[]): my.Statement[] {
  const operators = tokens.filter((token) => /^([-+*/%=<>!~^&|]+|[A-Z]+)$/.test(keywordOf(token)));
  if (operators.length > MAX_OPERATORS) throw tooComplex();
  try {
    return JSON.parse(Parser.parseToJson(standIns(tokens), 'mysql')) as my.Statement[];
  } catch (error) {
    const message = messageOf(error).replace(/^sql parser error: | at Line: .*/g, '');
    throw syntax(message.replace(/found: ('#\d+'|\d+)$/, 'found: a value'));
  }
}

function parse(tokens: Token[]): Query {
  refuseWrites(tokens);
  const [first, ...others] = statementsIn(tokens);
  if (!first?.Query || others.length > 0) throw notOneQuery();
  return toQuery(first.Query, tokens);
}

/**
 * Builds the statement from the tokens as they were written. The parser's own SQL output is not used, because it
 * changes what strings mean.
 */
function render(tokens: Token[]): Statement {
  const values: Scalar[] = [];
  function placeholder(value: Scalar, needsSessionZone: boolean | undefined): string {
    const instant = needsSessionZone ? splitInstant(value) : undefined;
    values.push(instant?.wallClock ?? value);
    // MariaDB ignores an offset that is written in the value.
    return instant ? `CONVERT_TZ(?, '${instant.offset}', @@time_zone)` : '?';
  }
  const text = spell(tokens, ({ text, bound, needsSessionZone }) =>
    bound ? ` ${bound.values.map((value) => placeholder(value, needsSessionZone)).join(', ')} ` : text,
  );
  return { text, values };
}

export const grammar: Grammar = {
  scan,
  unquote,
  parse,
  parseDefinition: parse,
  render,
  columnKey,
  functions: FUNCTIONS,
  hasWholeRows: false,
  hasAliasesInExpressions: true,
};
