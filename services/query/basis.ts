import type { Call } from '#libs/answer';
import { catalogs } from '#libs/connectors';
import type { Request } from '#libs/messages';
import { formatInstant } from '#libs/time';

const MAX_QUERIES = 5;
const MAX_QUERY_CHARS = 600;

/**
 * What someone needs in order to check an answer about the team's application, written by the host from the
 * gate's own record. Empty for Cloudflare alone, whose line of evidence says it all.
 */
export function basisLines(calls: Call[], { id, asOf, timezone, language }: Request): string[] {
  const made = calls.filter(({ outcome }) => outcome === 'ok');
  const sources = catalogs.filter(({ name }) => made.some(({ source }) => source === name));
  if (sources.every(({ grantedByDefault }) => grantedByDefault)) return [];

  const summariesOf = (name: string): string[] =>
    made.flatMap(({ source, summary }) => (source === name ? summary : []));
  const queries = [...new Set(summariesOf('sql'))];
  const cited = sources.flatMap(({ name, cite }) => cite?.(summariesOf(name)) ?? []);
  const more = queries.length - MAX_QUERIES;
  const [titles, moment] = [
    sources.map(({ title }) => title).join(', '),
    `${formatInstant(asOf, timezone)} (${timezone})`,
  ];
  return [
    {
      en: `Basis: ${titles} · as of ${moment} · request ${id}`,
      ko: `조회 기준: ${titles} · ${moment} 기준 · 요청 ${id}`,
    }[language],
    ...queries
      .slice(0, MAX_QUERIES)
      .map((query) => `SQL: ${query.length > MAX_QUERY_CHARS ? `${query.slice(0, MAX_QUERY_CHARS)}…` : query}`),
    ...(more > 0
      ? [
          { en: `${more} more SQL queries: say "show code".`, ko: `SQL ${more}건 더 있음: "코드 보기"로 확인하세요.` }[
            language
          ],
        ]
      : []),
    ...cited.map((line) => line[language]),
  ];
}
