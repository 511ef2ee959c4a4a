import { clipBetweenValues, type Phrase } from '#libs/base';
import type { Catalog } from '#libs/sources/kit';
import { knowledge } from './knowledge.ts';
import { SqlPolicy } from './policy.ts';

const MAX_CITED_QUERIES = 5;
const MAX_CITED_CHARS = 600;

export const catalog: Catalog = {
  name: 'sql',
  title: 'SQL',
  grantedByDefault: false,
  variables: { read: ['SQL_URL'], write: [] },
  policy: SqlPolicy,
  references: (policy) =>
    Object.keys(SqlPolicy.parse(policy).instances).map((instance) => ({ instance, path: ['instances', instance] })),
  recipes: [],
  knowledge,
  phrasing: { vocabulary: {}, topics: { sql: 'system store appTrouble' }, patterns: {}, changes: [] },
  cite,
};

/** Lists the queries under an answer. The summary of each call is the text of its query. */
function cite(summaries: string[]): Phrase[] {
  const queries = [...new Set(summaries)];
  const lines = queries.slice(0, MAX_CITED_QUERIES).map((query) => {
    const line = `SQL: ${clipBetweenValues(query, MAX_CITED_CHARS)}`;
    return { en: line, ko: line };
  });
  const more = queries.length - MAX_CITED_QUERIES;
  if (more <= 0) return lines;
  return [
    ...lines,
    { en: `${more} more SQL queries: say "show code".`, ko: `SQL ${more}건 더 있음: "코드 보기"로 확인하세요.` },
  ];
}
