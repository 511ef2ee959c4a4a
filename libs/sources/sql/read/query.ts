// One `sql.query` from start to end. The text is scanned, bound, parsed and traced (`guard/`). Only then is it sent
// (`postgres/` or `mysql/`), and the trace decides which cells of the result become tokens (`records.ts`).
import { DateTime } from 'luxon';
import type { Clock, Phrase } from '#libs/base';
import type { Run, CallClass } from '#libs/sources/kit';
import { MAX_QUERY_CHARS, MAX_RESULT_BYTES, MAX_ROWS } from '../catalog/limits.ts';
import { bind } from './guard/binding.ts';
import { spell, tokenValues, type Grammar, type Statement, type Token } from './guard/grammar.ts';
import { choosesZone, daysPastEnd, placeInstants } from './guard/instants.ts';
import { blurred, merge, pathsIn, PERSONAL, DENIED, type Origins } from './guard/origins.ts';
import { mistake, Refusal, tooComplex } from './guard/refusals.ts';
import { queryRules } from './guard/schema.ts';
import { trace, type Trace } from './guard/trace.ts';
import type { Database } from './database.ts';
import type { Fetched } from './driver/index.ts';
import { toRecords } from './records.ts';

export interface QueryResult {
  rows: Record<string, unknown>[];
  truncated: boolean;
}

/** A query that the guard has passed, or the error that kept it from being checked, such as a database that is down. */
type Checked = { statement: Statement; outputs: Origins[]; touched: Origins; notices: Phrase[] } | { failure: unknown };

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
  const call = await classifyQuery(run, database, text, params);
  return run.pass({ source: 'sql', instance: database.name }, call, async (checked) => {
    if ('failure' in checked) throw checked.failure;
    const { statement, outputs, touched, notices } = checked;
    const fetched = await database.execute(statement, {
      signal: run.signal,
      touchesPersonal: touched.has(PERSONAL) || touched.has(DENIED),
      onQuote: (value) => pathsIn(touched).forEach((path) => run.markPeople(value, path)),
    });
    const { literals } = await database.dialect;
    for (const notice of notices) run.notice(notice);
    if (fetched.cut) run.incomplete(CUTS[fetched.cut]);
    return { rows: toRecords(fetched, outputs, run, literals), truncated: fetched.cut !== undefined };
  });
}

/**
 * Checks a query, and classifies the call as a read or as forbidden. It never throws, so that every call reaches the
 * gate and is recorded.
 */
async function classifyQuery(
  run: Run,
  database: Database,
  text: unknown,
  params: unknown,
): Promise<CallClass<Checked>> {
  let tokens: Token[] = [];
  try {
    const { grammar } = await database.dialect;
    tokens = grammar.scan(requireText(text));
    run.requireGrant('sql');
    tokens = await bind(tokens, params, grammar, (token) => run.reveal(token));
    const query = grammar.parse(tokens);
    const schema = await database.schema();
    const traced = trace(query, tokens, queryRules(schema, grammar, database.policy.functions));
    markCompared(tokens, traced, grammar, run);
    const statement = grammar.render(placeInstants(tokens, traced, grammar, run.timezone));
    const touched = blurred(merge([...traced.touched]));
    const summary = summarize(tokens, (index) => traced.personalTokens.has(index));
    const notices = noticesOnDays({ tokens, findings: traced, grammar, serverZone: schema.timezone }, run);
    return { class: 'read', summary, read: { statement, outputs: traced.outputs, touched, notices } };
  } catch (caught) {
    // In a query that was not traced, any literal could be personal.
    const summary = summarize(tokens, () => true) || 'unreadable SQL';
    const error = caught instanceof RangeError ? tooComplex() : caught;
    return error instanceof Refusal
      ? { class: 'forbidden', summary, reason: error.reason, malformed: error.malformed }
      : { class: 'read', summary, read: { failure: error } };
  }
}

/** A value that is compared with a column of people's names is marked as a name too, even if no row is found. */
function markCompared(tokens: Token[], { neighbours }: Trace, grammar: Grammar, run: Run): void {
  for (const [index, { origins, isCompared }] of neighbours) {
    const token = tokens[index];
    if (!token || !isCompared || token.kind === 'number') continue;
    const values = tokenValues(token, grammar).map((value) => String(value).replace(/^%|%$/g, ''));
    for (const path of pathsIn(origins)) run.markPeople(values, path);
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

interface TracedQuery {
  tokens: Token[];
  findings: Trace;
  grammar: Grammar;
  serverZone: string;
}

/**
 * Makes the notices for a query that counts days differently from the asker: in another time zone, or with an extra
 * last day. That may be intended, so the query still runs.
 */
function noticesOnDays({ tokens, findings, grammar, serverZone }: TracedQuery, { asOf, timezone }: Clock): Phrase[] {
  const offsetOf = (zone: string): number => DateTime.fromISO(asOf, { zone: zone.replace(/^(?=[+-])/, 'UTC') }).offset;
  const isForeign =
    findings.usesServerDays && offsetOf(serverZone) !== offsetOf(timezone) && !choosesZone(tokens, timezone);
  const zone = {
    en: `A SQL query took its days and hours from the database's time zone, ${serverZone}. Yours is ${timezone}.`,
    ko: `SQL 쿼리의 날짜와 시간은 데이터베이스 시간대(${serverZone}) 기준입니다. 질문한 사람의 시간대는 ${timezone}입니다.`,
  };
  const ends = daysPastEnd(tokens, findings, grammar, timezone).map((day) => ({
    en: `A SQL query includes all of ${day}, because it ends with <= or BETWEEN.`,
    ko: `SQL 쿼리가 <= 또는 BETWEEN으로 끝나 ${day} 하루 전체를 포함합니다.`,
  }));
  return isForeign ? [zone, ...ends] : ends;
}
