// Resolves a name in a query to the columns that it could mean.
import { merge, type Origins } from './origins.ts';
import { deniedColumn, misspelled, unknownColumn, wildcard } from './refusals.ts';

export interface Column {
  name: string | undefined;
  origins: Origins;
  isDenied?: boolean;
  /** Set if the server may skip this column and use an outer query's column of the same name. Both are then traced. */
  isTentative?: boolean;
}

export interface Relation {
  name: string | undefined;
  columns: Column[];
  /** The schema's name. Set only for a real table that has no alias. */
  schema?: string | undefined;
  /** The origins of a function's result. Set only for a function in FROM, whose name alone stands for that result. */
  result?: Origins;
}

/** The relations that a name can mean, innermost query first. */
export type Scope = Relation[][];

export function tentative(relation: Relation): Relation {
  return { ...relation, columns: relation.columns.map((column) => ({ ...column, isTentative: true })) };
}

/**
 * Normalizes a name. Two names get the same outline if any server's collation or trimming might treat them as equal.
 */
function outline(name: string): string {
  const plain = name.normalize('NFKD').replace(/[\p{M}\p{C}\s]/gu, '');
  return plain.toUpperCase().slice(0, 64);
}

/**
 * Whether `written` is exactly this name. Throws if the two are only nearly equal, because the server's settings decide
 * whether a table's name is case-sensitive.
 */
export function isNamed(name: string | undefined, written: string): boolean {
  if (name === undefined || name === written) return name === written;
  if (outline(name) === outline(written)) throw misspelled(written, name);
  return false;
}

/**
 * Returns the origins of a column reference. If the server could choose among several columns, the origins of all of
 * them are merged. A name that is not a column is refused, because it could be a whole row or a function called on a
 * row.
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
