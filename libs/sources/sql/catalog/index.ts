import type { Catalog } from '#libs/sources/kit';
import { cite } from './citation.ts';
import { knowledge } from './knowledge.ts';
import { SqlPolicy } from './policy.ts';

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
