// Resolves a name in a query to the columns that it could mean.
import { merge, type Origins } from './origins.ts';
import { deniedColumn, misspelled, unknownColumn, wildcard } from './refusals.ts';

export interface Column {
  name: string | undefined;
  origins: Origins;
  isDenied?: boolean;
  /** The server may pass over it and take a column of an outer query, so both count. */
  isTentative?: boolean;
}

export interface Relation {
  name: string | undefined;
  columns: Column[];
  /** Of a real table that goes by its own name. */
  schema?: string | undefined;
  /** Of a function in FROM, whose name alone stands for its result. */
  result?: Origins;
}

/** The relations that a name can mean, innermost query first. */
export type Scope = Relation[][];

export function tentative(relation: Relation): Relation {
  return { ...relation, columns: relation.columns.map((column) => ({ ...column, isTentative: true })) };
}

/** Equal for any two names that some server's collation or trimming might take for one. */
function outline(name: string): string {
  const plain = name.normalize('NFKD').replace(/[\p{M}\p{C}\s]/gu, '');
  return plain.toUpperCase().slice(0, 64);
}

/** Whether a table's name is case-sensitive depends on the server's settings, so a near miss is refused. */
export function isNamed(name: string | undefined, written: string): boolean {
  if (name === undefined || name === written) return name === written;
  if (outline(name) === outline(written)) throw misspelled(written, name);
  return false;
}

/**
 * The origins of a column reference. Where the server's choice is not certain, every candidate counts.
 * A name that is no column is refused: it could be a whole row, or a function called on one.
 */
export function lookUp(path: string[], scope: Scope, hasWholeRows: boolean): Origins {
  const [name = '', table, schema] = path.toReversed();
  const qualifies = (relation: Relation): boolean =>
    table === undefined || (isNamed(relation.name, table) && (schema === undefined || relation.schema === schema));
  const levels = scope
    .map((relations) => relations.filter(qualifies))
    .filter((relations) => relations.length > 0)
    .map((relations) => relations.flatMap(({ columns }) => columns));
  const unknown = (): Error => unknownColumn(path.join('.'), readable(scope));

  const shape = outline(name);
  const resembles = (column: Column): boolean => column.name === undefined || outline(column.name) === shape;
  if (levels.flat().some((column) => column.isDenied && resembles(column))) throw deniedColumn(name);

  const candidates: Column[] = [];
  for (const columns of levels) {
    const named = columns.filter((column) => column.name === name);
    if (table !== undefined && named.length === 0) throw unknown();
    const isCertain = named.some(({ isTentative }) => !isTentative);
    candidates.push(...(isCertain ? named : columns.filter(resembles)));
    if (isCertain) return merge(candidates.map(({ origins }) => origins));
  }

  const rows = hasWholeRows && table === undefined ? scope.flat().filter((relation) => relation.name === name) : [];
  if (rows.some(({ result }) => !result)) throw wildcard();
  if (rows.length === 0 && !candidates.some((column) => column.name === name)) throw unknown();
  return merge([...candidates.map(({ origins }) => origins), ...rows.flatMap(({ result }) => result ?? [])]);
}

function readable(scope: Scope): string[] {
  return scope
    .flat()
    .flatMap(({ name: table, columns }) =>
      columns.flatMap(({ name, isDenied }) =>
        name === undefined || isDenied ? [] : [table ? `${table}.${name}` : name],
      ),
    );
}
