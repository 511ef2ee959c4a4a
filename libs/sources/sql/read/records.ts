import { isRecord, parseJson } from '#libs/base';
import { applyFieldRules, strictestAccess } from '#libs/privacy';
import type { Run } from '#libs/sources/kit';
import { COMPUTED, isDocument, pathsIn, PERSONAL, STATEMENT, type Origins } from './guard/origins.ts';
import type { Fetched, Field } from './driver/index.ts';
import { concealLiterals } from './driver/literals.ts';

/** One item of a list that a query has joined into text. A very long item is split, since no name is that long. */
const LIST_ITEM = /[^,;|\n]{1,400}[^\s,;|]{0,99}/g;

/** The rows as a program gets them. `outputs` tells what each column is made from. */
export function toRecords(
  { fields, rows }: Fetched,
  outputs: Origins[],
  run: Run,
  literals: RegExp,
): Record<string, unknown>[] {
  if (rows.length > 0 && fields.length !== outputs.length) {
    throw new Error('The database returned other columns than the guard expected');
  }
  const conceal = (value: string): string => run.conceal(value);

  function cellReader({ decode }: Field, origins: Origins): (text: string) => unknown {
    const documents = [...origins].filter(isDocument);
    const rules = documents.flatMap((document) => document.rules);
    if (origins.has(PERSONAL)) {
      if (strictestAccess(rules) !== 'denied') return conceal;
      rules.push({ keys: [], access: 'pii' });
    }
    if (origins.has(STATEMENT)) return (text) => concealLiterals(text, literals, conceal);
    const isWhole = documents.some((document) => document.isWhole);
    return (text) => applyFieldRules(decode(text), { rules, conceal, isWhole }) ?? null;
  }

  const columns = fields.map((field, index) => {
    const origins = outputs[index] ?? new Set();
    const read = cellReader(field, origins);
    const cells = rows.map((row) => row[index] ?? null).map((text) => (text === null ? null : read(text)));
    const values = origins.has(COMPUTED) ? [cells, splitValues(cells)] : cells;
    const paths = pathsIn(origins);
    for (const path of paths) run.markPeople(values, path);
    // An alias such as `AS customer_name` can show that a value is a name. A column's own name is not tried again
    // without its table, because that would override a `table.column` that the privacy policy lists as `open`.
    const isAlias = paths.every((path) => path.at(-1)?.toLowerCase() !== field.name.toLowerCase());
    if (isAlias) run.markPeople(cells, [field.name]);
    return cells;
  });
  const names = distinct(fields.map(({ name }) => name));
  return rows.map((_, row) => Object.fromEntries(names.map((name, index) => [name, columns[index]?.[row]])));
}

/**
 * Extracts each value that a query may have put into a list or into JSON. A JSON key that does not look like an
 * identifier counts as a value too.
 */
function splitValues(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(splitValues);
  if (isRecord(value))
    return splitValues([Object.values(value), Object.keys(value).filter((key) => !/^[a-z_]\w*$/.test(key))]);
  if (typeof value !== 'string') return [];
  const nested = /^[[{]/.test(value) ? parseJson(value) : undefined;
  return nested === undefined ? (value.match(LIST_ITEM) ?? []) : splitValues(nested);
}

/** Makes column names unique: `id, id` becomes `id, id_2`. A new name never collides with another column's name. */
function distinct(names: string[]): string[] {
  const taken = new Set(names);
  return names.map((name, index) => {
    if (names.indexOf(name) === index) return name;
    let count = 2;
    while (taken.has(`${name}_${count}`)) count++;
    taken.add(`${name}_${count}`);
    return `${name}_${count}`;
  });
}
