// Combines the policy with the schema that the server reports, to decide whether each column is open, personal or
// denied.
import type { Phrase } from '#libs/base';
import type { RuleLists } from '#libs/privacy';
import type { DatabasePolicy } from '../../catalog/policy.ts';
import { listedTwice, noSuchColumns, noSuchTable, rulesUnknown, ViewFault } from './closed-tables.ts';
import type { Rules } from './flow.ts';
import type { Grammar } from './grammar.ts';
import { createLineage, type PolicyEntry } from './lineage.ts';
import { DENIED, NONE, PERSONAL, type Origins } from './origins.ts';
import { Refusal, unknownTable } from './refusals.ts';
import { tableId, type StoredColumn, type StoredSchema, type TableName } from './stored.ts';

export interface TableColumn extends StoredColumn {
  access: 'open' | 'pii' | 'denied';
  origins: Origins;
}

export interface Table extends TableName {
  /** The table's name as the policy lists it. */
  label: string;
  columns: TableColumn[];
  /** Set when the table's rules cannot be applied. The table then cannot be read at all. */
  fault: Phrase | undefined;
}

/** The database's schema, limited to the listed tables and with the policy's rules applied. */
export interface Schema extends Omit<StoredSchema, 'tables'> {
  tables: Table[];
}

export function splitLabel(label: string): { schema: string | undefined; name: string } {
  const dot = label.indexOf('.');
  return { schema: dot < 0 ? undefined : label.slice(0, dot), name: label.slice(dot + 1) };
}

export function applyPolicy(stored: StoredSchema, policy: DatabasePolicy, grammar: Grammar): Schema {
  const tables = new Map(stored.tables.map((table) => [tableId(table), table]));
  const listed = Object.entries(policy.tables).map(([label, entry]) => {
    const { schema = stored.home, name } = splitLabel(label);
    return { label, schema, name, entry, columns: tables.get(tableId({ schema, name }))?.columns ?? [] };
  });
  const policyEntries = new Map<string, PolicyEntry>();
  for (const { label, entry, columns, ...table } of listed) {
    const other = policyEntries.get(tableId(table));
    const fault = other ? listedTwice(table.name) : findMismatch(label, entry, columns);
    const [deny, pii] = [entry.deny.concat(other?.deny ?? []), entry.pii.concat(other?.pii ?? [])];
    policyEntries.set(tableId(table), { ...entry, deny, pii, fault });
  }
  const originsOf = createLineage({ tables, policyEntries, grammar, functions: policy.functions });

  function resolve({ label, schema, name, columns }: (typeof listed)[number]): Table {
    const table = { label, schema, name, columns: [], fault: policyEntries.get(tableId({ schema, name }))?.fault };
    if (table.fault) return table;
    try {
      const origins = originsOf(table);
      return { ...table, columns: columns.map((column, index) => withOrigins(column, origins[index] ?? NONE)) };
    } catch (error) {
      if (error instanceof ViewFault) return { ...table, fault: rulesUnknown(label, error) };
      throw error;
    }
  }
  return { ...stored, tables: listed.map(resolve) };
}

function withOrigins(column: StoredColumn, origins: Origins): TableColumn {
  return { ...column, origins, access: origins.has(DENIED) ? 'denied' : origins.has(PERSONAL) ? 'pii' : 'open' };
}

function findMismatch(label: string, { deny, pii }: RuleLists, columns: StoredColumn[]): Phrase | undefined {
  if (columns.length === 0) return noSuchTable(label);
  const isIn = (path: string, { name }: StoredColumn): boolean =>
    path.toLowerCase().startsWith(name.toLowerCase()) && /^($|[.[])/.test(path.slice(name.length));
  const missing = [...deny, ...pii].filter((path) => !columns.some((column) => isIn(path, column)));
  return missing.length > 0 ? noSuchColumns(label, missing) : undefined;
}

/** The tables, columns and functions that a query may use. */
export function queryRules({ home, tables }: Schema, grammar: Grammar, functions: string[]): Rules {
  return {
    grammar,
    reading: { kind: 'query', functions },
    tableAt(path) {
      const [name, schema = home] = path.toReversed();
      const table = tables.find((one) => path.length <= 2 && one.schema === schema && one.name === name);
      const labels = tables.map(({ label }) => label);
      if (!table) throw unknownTable(path.join('.'), labels);
      if (table.fault) throw new Refusal(table.fault, false);
      const columns = table.columns.map(({ name, origins, access, isGranted }) => ({
        name: grammar.columnKey(name),
        origins,
        isDenied: access === 'denied' || !isGranted,
      }));
      return { schema, columns };
    },
  };
}
