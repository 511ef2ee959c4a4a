// Lines that opsgate itself adds under an answer, whatever the recipe or program returned.
import { Duration } from 'luxon';
import { formatInstant } from '#libs/base';
import type { SourceCall, Request } from '#libs/messages';
import { catalogs } from '#libs/sources';

const MINUTE_MS = 60_000;

/**
 * Builds the lines that a reader needs to check an answer: its sources, its request id, and what each source cites,
 * such as the SQL. There are no lines if only sources that everyone is granted were read, since the evidence line is
 * enough for those sources.
 */
export function basisLines(calls: SourceCall[], { id, asOf, timezone, language }: Request): string[] {
  const made = Map.groupBy(
    calls.filter(({ outcome }) => outcome === 'ok'),
    ({ source }) => source,
  );
  const sources = catalogs.filter(({ name }) => made.has(name));
  if (sources.every(({ grantedByDefault }) => grantedByDefault)) return [];

  const titles = sources.map(({ title }) => title).join(', ');
  const moment = `${formatInstant(asOf, timezone)} (${timezone})`;
  const lead = {
    en: `Basis: ${titles} · as of ${moment} · request ${id}`,
    ko: `조회 기준: ${titles} · ${moment} 기준 · 요청 ${id}`,
  };
  const cited = sources.flatMap(({ name, cite }) => cite?.((made.get(name) ?? []).map(({ summary }) => summary)) ?? []);
  return [lead, ...cited].map((line) => line[language]);
}

/** If work starts a minute or more after the request, this says which moment the answer is for. */
export function latenessNotice(
  { timezone, language }: Request,
  { since, rounds }: { since: string; rounds: number },
  now: number,
): string | undefined {
  const minutes = Math.floor((now - Date.parse(since)) / MINUTE_MS);
  if (minutes < 1) return undefined;
  const wait = Object.entries<number>({ ...Duration.fromObject({ minutes }).rescale().toObject() })
    .map(([unit, count]) => Duration.fromObject({ [unit]: count }, { locale: language }).toHuman())
    .join(' ');
  const [then, current] = [since, new Date(now).toISOString()].map((instant) => formatInstant(instant, timezone));
  const phrase =
    rounds === 0
      ? {
          en: `This was asked at ${then} (${timezone}) and waited ${wait}. It is answered for that time: periods such as "the last hour" count back from then. What has no period, such as a list of DNS records, is as it stood at ${current}.`,
          ko: `${then}(${timezone})에 받은 요청으로, ${wait} 동안 대기했습니다. "최근 1시간" 같은 기간은 질문한 시각을 기준으로 답했습니다. DNS 레코드 목록처럼 기간이 없는 정보는 ${current} 현재 상태입니다.`,
        }
      : {
          en: `The program waited ${wait} to go on after the approval at ${then} (${timezone}). Its periods count back from the asking, but any current state that it read afterwards is as it stood at ${current}.`,
          ko: `프로그램이 ${then}(${timezone}) 승인 후 ${wait} 뒤에 이어서 실행되었습니다. 기간은 요청한 시각 기준이고, 승인 뒤에 조회한 현재 상태는 ${current} 기준입니다.`,
        };
  return phrase[language];
}
