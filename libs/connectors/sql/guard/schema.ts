import { z } from 'zod';
import type { Phrase } from '#libs/language';
import type { DatabasePolicy } from '../catalog/policy.ts';

const ColumnPath = z.object({ schema: z.string(), table: z.string(), name: z.string() });

const StoredColumn = ColumnPath.extend({
  /** With its values, for an enum. */
  type: z.string(),
  isPrimary: z.coerce.boolean(),
  references: ColumnPath.nullable(),
  /** Whether the account's own grants let it be read. */
  isGranted: z.coerce.boolean(),
});

/** The listed tables as the server reports them. */
export const StoredSchema = z.object({
  /** Where a table with no prefix is looked for. */
  home: z.string(),
  timezone: z.string(),
  columns: z.array(StoredColumn),
});
export type StoredSchema = z.infer<typeof StoredSchema>;

export interface TableColumn extends z.infer<typeof StoredColumn> {
  access: 'open' | 'pii' | 'denied';
}

export interface Table {
  /** As the policy lists it. */
  label: string;
  schema: string;
  name: string;
  columns: TableColumn[];
  /** Set when the policy does not fit the real table, which then cannot be read at all. */
  fault: Phrase | undefined;
}

/** The real schema, seen through the policy. */
export interface Schema extends Omit<StoredSchema, 'columns'> {
  tables: Table[];
}

export function splitLabel(label: string): { schema: string | undefined; name: string } {
  const dot = label.indexOf('.');
  return { schema: dot < 0 ? undefined : label.slice(0, dot), name: label.slice(dot + 1) };
}

export function applyPolicy({ columns: stored, home, timezone }: StoredSchema, policy: DatabasePolicy): Schema {
  const byTable = Map.groupBy(stored, ({ schema, table }) => `${schema}.${table}`);
  const tables = Object.entries(policy.tables).map(([label, { deny, pii }]): Table => {
    const { schema = home, name } = splitLabel(label);
    const columns = (byTable.get(`${schema}.${name}`) ?? []).map((column): TableColumn => {
      const isIn = (list: string[]): boolean => list.some((listed) => isSame(listed, column.name));
      return { ...column, access: isIn(deny) ? 'denied' : isIn(pii) ? 'pii' : 'open' };
    });
    const missing = [...deny, ...pii].filter((listed) => !columns.some((column) => isSame(listed, column.name)));
    return { label, schema, name, columns, fault: faultOf(label, columns, missing) };
  });
  for (const table of tables) {
    if (tables.some((other) => other !== table && other.schema === table.schema && other.name === table.name)) {
      table.fault = {
        en: `${table.name} is closed: sql.tables lists it twice. Ask an admin to keep one entry.`,
        ko: `${table.name} 테이블이 sql.tables에 두 번 있어 조회할 수 없습니다. 관리자에게 하나만 남겨 달라고 요청하세요.`,
      };
    }
  }
  return { home, timezone, tables };
}

const isSame = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

function faultOf(label: string, columns: TableColumn[], missing: string[]): Phrase | undefined {
  if (columns.length === 0) {
    return {
      en: `sql.tables lists ${label}, but the database shows no such table. Ask an admin to check its spelling and the account's grants.`,
      ko: `sql.tables에 있는 ${label} 테이블이 데이터베이스에 없습니다. 관리자에게 철자와 계정 권한을 확인해 달라고 요청하세요.`,
    };
  }
  if (missing.length === 0) return undefined;
  return {
    en: `${label} is closed: its deny or pii list names ${missing.join(', ')}, which the database does not show. Ask an admin to correct sql.tables.`,
    ko: `${label} 테이블의 deny 또는 pii 목록에 데이터베이스에 없는 컬럼(${missing.join(', ')})이 있어 조회할 수 없습니다. 관리자에게 sql.tables를 고쳐 달라고 요청하세요.`,
  };
}
