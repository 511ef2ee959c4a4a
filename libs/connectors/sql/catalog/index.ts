import type { Catalog } from '#libs/source';
import { knowledge } from './knowledge.ts';
import { SqlPolicy } from './policy.ts';

export const catalog: Catalog = {
  name: 'sql',
  title: 'SQL',
  grantedByDefault: false,
  variables: { read: ['SQL_URL'], write: [] },
  policy: SqlPolicy,
  recipes: [],
  knowledge,
  phrasing: { vocabulary: {}, topics: { sql: 'system store appTrouble' }, patterns: {}, changes: [] },
};
