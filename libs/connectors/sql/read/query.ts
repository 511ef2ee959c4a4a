import type { Phrase } from '#libs/language';
import type { Run, Verdict } from '#libs/source';
import { MAX_QUERY_CHARS, MAX_RESULT_BYTES, MAX_ROWS } from '../catalog/limits.ts';
import { bind } from '../guard/binding.ts';
import { spell, type Statement, type Token } from '../guard/grammar.ts';
import { mistake, Refusal, tooComplex } from '../guard/refusals.ts';
import { trace, type Trace } from '../guard/trace.ts';
import type { Database } from './database.ts';
import type { Fetched } from './driver.ts';

export interface QueryResult {
  rows: Record<string, unknown>[];
  truncated: boolean;
}

/** A query that the guard has passed, or what kept it from being checked. */
type Checked = (Trace & { statement: Statement }) | { obstacle: unknown };

const ROWS = MAX_ROWS.toLocaleString('en');
const MEGABYTES = MAX_RESULT_BYTES / 1e6;
const CUTS: Record<NonNullable<Fetched['cut']>, Phrase> = {
  rows: {
    en: `A SQL result was cut at ${ROWS} rows. Filter or aggregate in the query to cover them all.`,
    ko: `SQL 결과가 ${ROWS}행에서 잘렸습니다. 전체를 보려면 쿼리에서 조건을 걸거나 집계하세요.`,
  },
  bytes: {
    en: `A SQL result was cut at ${MEGABYTES} MB. Select fewer rows or smaller columns.`,
    ko: `SQL 결과가 ${MEGABYTES}MB에서 잘렸습니다. 행 수를 줄이거나 더 작은 컬럼을 선택하세요.`,
  },
};

export async function query(run: Run, database: Database, text: unknown, params: unknown): Promise<QueryResult> {
  const verdict = await judge(run, database, text, params);
  return run.pass({ source: 'sql', instance: database.name }, verdict, async (checked) => {
    if ('obstacle' in checked) throw checked.obstacle;
    const { statement, touchesPersonal, personalColumns } = checked;
    const fetched = await database.execute(statement, { signal: run.signal, touchesPersonal });
    if (fetched.cut) run.incomplete(CUTS[fetched.cut]);
    return { rows: recordsOf(fetched, personalColumns, run), truncated: fetched.cut !== undefined };
  });
}

/** Never throws, so that every call reaches the gate and is recorded. */
async function judge(run: Run, database: Database, text: unknown, params: unknown): Promise<Verdict<Checked>> {
  let tokens: Token[] = [];
  try {
    const { grammar } = await database.dialect;
    tokens = grammar.scan(requireText(text));
    run.requireGrant('sql');
    tokens = await bind(tokens, params, grammar, (token) => run.reveal(token));
    const { query, statement } = grammar.parse(tokens);
    const schema = await database.schema();
    const traced = trace(query, tokens, { grammar, schema, extraFunctions: database.policy.functions });
    const summary = summarize(tokens, (index) => traced.personalTokens.has(index));
    return { class: 'read', summary, read: { ...traced, statement } };
  } catch (caught) {
    // In a query that was not traced, any literal could be personal.
    const summary = summarize(tokens, () => true) || 'unreadable SQL';
    const error = caught instanceof RangeError ? tooComplex() : caught;
    return error instanceof Refusal
      ? { class: 'forbidden', summary, reason: error.reason, malformed: error.malformed }
      : { class: 'read', summary, read: { obstacle: error } };
  }
}

function requireText(text: unknown): string {
  if (typeof text === 'string' && text.length <= MAX_QUERY_CHARS && !text.includes('\0'))
    return text.toWellFormed().trim();
  const limit = MAX_QUERY_CHARS.toLocaleString('en');
  throw mistake(
    `sql.query takes SQL as text of up to ${limit} characters. Pass long lists as parameters.`,
    `sql.query에는 ${limit}자 이하의 SQL 문자열을 전달하세요. 긴 목록은 파라미터로 전달하세요.`,
  );
}

function summarize(tokens: Token[], isPersonal: (index: number) => boolean): string {
  return spell(tokens, ({ kind, text }, index) => {
    const isLiteral = kind === 'string' || kind === 'number';
    return isLiteral && (isPersonal(index) || tokens[index]?.bound) ? '…' : text;
  });
}

function recordsOf({ fields, rows }: Fetched, personalColumns: boolean[], run: Run): QueryResult['rows'] {
  if (rows.length > 0 && fields.length !== personalColumns.length) {
    throw new Error('The database returned other columns than the guard expected');
  }
  const names = distinct(fields.map(({ name }) => name));
  const cell = (text: string | null, index: number): unknown => {
    if (text === null) return null;
    return personalColumns[index] ? run.conceal(text) : fields[index]?.decode(text);
  };
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, cell(row[index] ?? null, index)])));
}

/** `id, id` becomes `id, id_2`, never taking a name that another column has. */
function distinct(names: string[]): string[] {
  const taken = new Set(names);
  return names.map((name, index) => {
    if (names.indexOf(name) === index) return name;
    let count = 2;
    while (taken.has(`${name}_${count}`)) count++;
    taken.add(`${name}_${count}`);
    return `${name}_${count}`;
  });
}
