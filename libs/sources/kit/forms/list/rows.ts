// Reads the fields of things as they are needed, and keeps track of those that could not be read.
import pMap from 'p-map';
import { OpsError } from '#libs/base';
import { label } from '#libs/forms';
import type { Run } from '../../run.ts';
import type { FieldValue, ListedField, ListedResource } from '../things.ts';
import { nouns } from '../words.ts';
import { listSome } from './words.ts';

/** How many things are read at once. A source's own rate limiter keeps the calls within its quota. */
const CONCURRENCY = 20;
/** Reading up to this many things is too quick to report on. */
const FEW = 5;

export interface Row {
  thing: unknown;
  /** The fields that have been read. One that could not be read is in `errors` instead. */
  values: Map<string, FieldValue>;
  errors: Map<string, OpsError>;
}

/** What every step of a list needs. */
export interface Listing<Api extends { run: Run } = { run: Run }> {
  api: Api;
  resource: ListedResource<Api, unknown>;
}

export function toRow(thing: unknown): Row {
  return { thing, values: new Map(), errors: new Map() };
}

export function fieldOf<Api>({ fields, name }: ListedResource<Api, unknown>, field: string): ListedField<Api, unknown> {
  const found = Object.hasOwn(fields, field) ? fields[field] : undefined;
  if (!found) throw new Error(`${name} has no field ${field}.`);
  return found;
}

/** Reads these fields of every row that lacks them. */
export async function readFields(listing: Listing, rows: Row[], names: string[]): Promise<void> {
  const { api, resource } = listing;
  const unique = [...new Set(names)];
  const readRow = (row: Row): Promise<void>[] => unique.flatMap((name) => readField(listing, row, name) ?? []);
  if (rows.length <= FEW || !unique.some((name) => fieldOf(resource, name).calls)) {
    await Promise.all(rows.flatMap(readRow));
    return;
  }

  const { many, ko } = nouns(resource);
  let done = 0;
  async function readAndReport(row: Row): Promise<void> {
    await Promise.all(readRow(row));
    done += 1;
    api.run.progress({
      en: `Read ${done} of ${rows.length} ${many}…`,
      ko: `${ko} ${rows.length}개 중 ${done}개 조회…`,
    });
  }
  await pMap(rows, readAndReport, { concurrency: CONCURRENCY });
}

/** Returns a promise only if there is something to wait for. One for each value would be most of a long list's cost. */
function readField(
  { api, resource }: Listing,
  { thing, values, errors }: Row,
  name: string,
): Promise<void> | undefined {
  if (values.has(name) || errors.has(name)) return undefined;
  const keep = (value: FieldValue): undefined => void values.set(name, value);
  function fail(error: unknown): undefined {
    if (!(error instanceof OpsError) || api.run.signal.aborted) throw error;
    errors.set(name, error);
  }
  try {
    const value = fieldOf(resource, name).read(thing, api);
    return value instanceof Promise ? value.then(keep, fail) : keep(value);
  } catch (error) {
    return fail(error);
  }
}

/** Marks the answer incomplete for each field that could not be read, with the things and the cause. */
export function reportErrors({ api, resource }: Listing, rows: Row[]): void {
  const failures = rows.flatMap((row) => [...row.errors].map(([name, error]) => ({ row, name, error })));
  for (const alike of Map.groupBy(failures, ({ error }) => error.code).values()) {
    const fields = [...new Set(alike.map(({ name }) => name))].map((name) => fieldOf(resource, name));
    const things = listSome([...new Set(alike.map(({ row }) => String(row.values.get(resource.key ?? '') ?? '?')))]);
    const [en, ko] = (['en', 'ko'] as const).map((language) => fields.map((one) => label(one, language)).join(', '));
    api.run.incomplete({
      en: `Could not read, and so unknown: ${en} (${things.en}). ${alike[0]?.error.phrase.en}`,
      ko: `조회하지 못해 알 수 없습니다: ${ko} (${things.ko}). ${alike[0]?.error.phrase.ko}`,
    });
  }
}

/** Throws why the first of these rows lacks one of these fields. When nothing could be read, the cause is the answer. */
export function throwIfUnread([first]: Row[], fields: string[]): void {
  const [error] = fields.flatMap((name) => first?.errors.get(name) ?? []);
  if (error) throw error;
}
