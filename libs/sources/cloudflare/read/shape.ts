import { isRecord } from '#libs/base';

/** In these objects the keys are the account's own data, not Cloudflare's field names. */
const KEYED_BY_DATA = /^(?:headers?|env_vars|metadata|\w*Value(?:Json)?|request|response)$/;
const FIELD_NAME = /^[a-z_][a-z\d_]{0,63}$/i;

/** The type that covers all of these values, in TypeScript's notation. It shows no value. */
export function shapeOfValues(values: unknown[], key = ''): string {
  const arrays = values.filter((value) => Array.isArray(value));
  const records = values.filter(isRecord);
  const scalars = values.filter((value) => value === null || typeof value !== 'object');
  const types: string[] = [...new Set(scalars.map((value) => (value === null ? 'null' : typeof value)))].sort();
  if (arrays.length > 0) types.push(`Array<${shapeOfValues(arrays.flat(), key)}>`);
  if (records.length > 0) types.push(shapeOfRecords(records, key));
  return types.join(' | ') || 'unknown';
}

function shapeOfRecords(records: Record<string, unknown>[], key: string): string {
  const fields = Map.groupBy(records.flatMap(Object.entries<unknown>), ([name]) =>
    KEYED_BY_DATA.test(key) || !FIELD_NAME.test(name) ? '[key]' : name,
  );
  const members = [...fields].map(([name, entries]) => {
    const values = entries.map(([, value]) => value);
    return `${name}${entries.length < records.length ? '?' : ''}: ${shapeOfValues(values, name)}`;
  });
  return `{${members.join(', ')}}`;
}
