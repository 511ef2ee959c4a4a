import { clipBetweenValues, type Phrase } from '#libs/base';

const MAX_QUERIES = 5;
const MAX_QUERY_CHARS = 600;

/** A call's summary is its query. */
export function cite(summaries: string[]): Phrase[] {
  const queries = [...new Set(summaries)];
  const lines = queries.slice(0, MAX_QUERIES).map((query) => {
    const line = `SQL: ${clipBetweenValues(query, MAX_QUERY_CHARS)}`;
    return { en: line, ko: line };
  });
  const more = queries.length - MAX_QUERIES;
  if (more <= 0) return lines;
  return [
    ...lines,
    { en: `${more} more SQL queries: say "show code".`, ko: `SQL ${more}건 더 있음: "코드 보기"로 확인하세요.` },
  ];
}
