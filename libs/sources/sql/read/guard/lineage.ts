// Carries the rules of a table's columns over to the views and generated columns that are made from them.
import type { Phrase } from '#libs/base';
import { parseFieldRules, rulesUnder, type RuleLists } from '#libs/privacy';
import { hiddenTable, opaqueFunction, unreadableDefinition, untraceable, ViewFault } from './closed-tables.ts';
import type { Grammar } from './grammar.ts';
import { blurred, DENIED, isTime, merge, NONE, pathTo, PERSONAL, ruledBy, without, type Origins } from './origins.ts';
import { Refusal } from './refusals.ts';
import type { Column } from './scope.ts';
import { isServerTable, serverOrigins } from './server-tables.ts';
import { tableId, type StoredColumn, type StoredTable, type StoredView, type TableName } from './stored.ts';
import { trace } from './trace.ts';
import type { TimeType } from './tree.ts';

/**
 * The schema of a table that a view's definition names without one. PostgreSQL omits only this schema when it prints a
 * definition for us. MySQL never omits a schema.
 */
const DEFAULT_SCHEMA = 'pg_catalog';

const TIME_TYPES: [RegExp, TimeType][] = [
  [/^date(range)?$/, 'date'],
  [/^(timestamp|datetime|time|tsrange)$/, 'timestamp'],
  [/^(timestamptz|tstzrange)$/, 'instant'],
];

/** A table's entry in the policy. */
export interface PolicyEntry extends RuleLists {
  inherit: boolean;
  /** Set when the entry does not fit the real table. */
  fault: Phrase | undefined;
}

interface Options {
  tables: Map<string, StoredTable>;
  policyEntries: Map<string, PolicyEntry>;
  grammar: Grammar;
  /** The functions that the policy allows. They are trusted to read no table. */
  functions: string[];
}

/**
 * Returns a function that gives the origins of each column of a table. They cover the column's own rules and the rules
 * of the columns that it is made from. The function throws a `ViewFault` if a rule could be missed.
 */
export function createLineage({ tables, policyEntries, grammar, functions }: Options): (table: TableName) => Origins[] {
  const known = new Map<string, Origins[]>();
  const underWay = new Set<string>();
  const ruled = new Set([...policyEntries].flatMap(([id, entry]) => (parseFieldRules(entry).length > 0 ? [id] : [])));
  const isOpaque = (name: string): boolean => !functions.includes(name.toLowerCase());
  const inherits = (table: TableName): boolean =>
    !isServerTable(table) && policyEntries.get(tableId(table))?.inherit !== false;

  function originsOf(name: TableName): Origins[] {
    const id = tableId(name);
    const table = tables.get(id);
    if (!table?.columns.length || underWay.has(id)) throw hiddenTable(id);
    underWay.add(id);
    try {
      const origins = known.get(id) ?? resolve(table);
      known.set(id, origins);
      return origins;
    } finally {
      underWay.delete(id);
    }
  }

  function resolve(table: StoredTable): Origins[] {
    const entries = [table, ...table.relatives].flatMap((one) => policyEntries.get(tableId(one)) ?? []);
    for (const { fault } of entries) if (fault) throw new ViewFault(fault);
    const rules = entries.flatMap(parseFieldRules);
    const own = table.columns.map(({ name, type }) =>
      merge([
        ruledBy(rulesUnder(rules, name), true),
        serverOrigins(table, name),
        new Set([table, ...table.relatives].map((one) => pathTo([one.name, name]))),
        new Set(TIME_TYPES.flatMap(([pattern, time]) => (pattern.test(type) ? [time] : []))),
      ]),
    );
    if (!inherits(table)) return own;
    const inherited = table.view ? viewOrigins(table, table.view) : generatedOrigins(table, own);
    return own.map((origins, index) => merge([origins, inherited[index] ?? NONE]));
  }

  function traceDefinition(text: string, columnsOf: (table: TableName) => Column[]): Origins[] {
    const tokens = grammar.scan(text);
    function tableAt(path: string[]): { schema: string; columns: Column[] } {
      const [name = '', schema = DEFAULT_SCHEMA] = path.toReversed();
      return { schema, columns: columnsOf({ schema, name }) };
    }
    const { outputs } = trace(grammar.parseDefinition(tokens), tokens, {
      grammar,
      tableAt,
      reading: { kind: 'definition' },
    });
    return outputs.map((origins) => without(origins, (origin) => typeof origin === 'number' || isTime(origin)));
  }

  const named = (columns: StoredColumn[], origins: Origins[]): Column[] =>
    columns.map(({ name }, index) => ({ name: grammar.columnKey(name), origins: origins[index] ?? NONE }));

  function viewOrigins(table: StoredTable, { definition, calls }: StoredView): Origins[] {
    try {
      if (definition === '') throw unreadableDefinition(tableId(table));
      const opaque = calls.find(isOpaque);
      if (opaque && mayMeetRules(table)) throw opaqueFunction(tableId(table), opaque);
      const origins = traceDefinition(definition, (read) =>
        named(tables.get(tableId(read))?.columns ?? [], originsOf(read)),
      );
      if (origins.length !== table.columns.length) throw hiddenTable(tableId(table));
      return origins;
    } catch (error) {
      if (!mayMeetRules(table)) return [];
      throw error instanceof ViewFault
        ? error
        : untraceable(tableId(table), error instanceof Refusal ? error.reason : undefined);
    }
  }

  /** Whether a view reads, or could read, any table that has rules. */
  function mayMeetRules(view: StoredTable): boolean {
    const anyElsewhere = [...ruled].some((id) => id !== tableId(view));
    const reached = new Set([tableId(view)]);
    for (const id of reached) {
      const table = tables.get(id);
      if (!table) {
        if (anyElsewhere) return true;
        continue;
      }
      if (table !== view && [table, ...table.relatives].some((one) => ruled.has(tableId(one)))) return true;
      if (table.columns.some(({ name }) => serverOrigins(table, name).size > 0)) return true;
      if (!table.view || !inherits(table)) continue;
      const { reads, calls } = table.view;
      if (anyElsewhere && (!reads || calls.some(isOpaque))) return true;
      for (const read of reads ?? []) reached.add(tableId(read));
    }
    return false;
  }

  /**
   * Adds the origins of generated columns. They are traced in order, because one may be made from another. A generated
   * column that cannot be traced gets the strictest rule of the table.
   */
  function generatedOrigins({ columns }: StoredTable, own: Origins[]): Origins[] {
    const origins = [...own];
    for (const [index, { generatedAs }] of columns.entries()) {
      if (generatedAs === null) continue;
      let made: Origins[];
      try {
        made = traceDefinition(`SELECT (${generatedAs}) FROM t`, () => named(columns, origins));
      } catch {
        made = [without(blurred(merge(origins)), (origin) => origin !== DENIED && origin !== PERSONAL)];
      }
      origins[index] = merge([own[index] ?? NONE, ...made]);
    }
    return origins;
  }

  return originsOf;
}
