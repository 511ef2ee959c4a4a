import { z } from 'zod';
import { isRecord, OpsError } from '#libs/base';

const MAX_FIELDS = 100;
const Fields = z.array(z.string().trim().min(1).max(200)).min(1).max(MAX_FIELDS).nullish();

/** Keeps only the named fields of a row, nested as they were: `plan.name` gives `{plan: {name}}`. */
export function fieldPicker(given: unknown): (row: unknown) => unknown {
  const fields = Fields.safeParse(typeof given === 'string' ? given.split(',') : given);
  if (!fields.success) {
    throw new OpsError(`fields must be an array of 1 to ${MAX_FIELDS} names, such as ['name', 'plan.name'].`, {
      code: 'call_malformed',
    });
  }
  return picker(fields.data?.map((field) => field.split('.')) ?? [[]]);
}

function picker(paths: string[][]): (value: unknown) => unknown {
  if (paths.some((path) => path.length === 0)) return (value) => value;
  const branches = [...Map.groupBy(paths, ([key = '']) => key)]
    // Assigning to `__proto__` would set the prototype.
    .filter(([key]) => key !== '__proto__')
    .map(([key, group]) => ({ key, inner: picker(group.map((path) => path.slice(1))) }));
  return function pick(value): unknown {
    if (Array.isArray(value)) return value.map(pick);
    if (!isRecord(value)) return value;
    const kept: Record<string, unknown> = {};
    for (const { key, inner } of branches) if (Object.hasOwn(value, key)) kept[key] = inner(value[key]);
    return kept;
  };
}
