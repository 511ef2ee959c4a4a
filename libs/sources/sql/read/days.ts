import { DateTime } from 'luxon';
import type { Phrase } from '#libs/base';
import type { Run } from '#libs/sources/kit';
import type { Findings } from './guard/flow.ts';
import type { Grammar, Token } from './guard/grammar.ts';
import { choosesZone, daysPastEnd } from './guard/instants.ts';

interface Reading {
  tokens: Token[];
  findings: Findings;
  grammar: Grammar;
  serverZone: string;
}

/** Where a query's days are not the asker's. Either may be meant, so the query runs and the answer says so. */
export function noticesOnDays({ tokens, findings, grammar, serverZone }: Reading, { asOf, timezone }: Run): Phrase[] {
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
