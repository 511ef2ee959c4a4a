import { counted } from '#libs/base';
import { fault, ok, warning, type CheckOptions, type Finding, type Findings } from '#libs/sources/kit';
import type { Table } from './guard/schema.ts';
import { openDatabase } from './database.ts';

export async function* check({ instance, config, log }: CheckOptions): Findings {
  const database = openDatabase(instance, { policy: config.sql, log });
  const { title, tables } = await database.schema();
  const section = instance.name === 'default' ? 'sql.tables' : `sql.instances.${instance.name}.tables`;
  yield ok(`${title} answers, and ${section} lists ${counted(tables.length, 'table')}.`);
  if (tables.length === 0) yield fault('No table is readable.', `List them under ${section} in opsgate.yaml.`);
  yield* tables.flatMap(checkTable);
}

function checkTable({ label, columns, fault: mismatch }: Table): Finding[] {
  if (mismatch) return [{ status: 'fault', text: mismatch.en }];
  const named = (isDenied: boolean, granted: boolean): string =>
    columns
      .filter(({ access, isGranted }) => (access === 'denied') === isDenied && isGranted === granted)
      .map(({ name }) => name)
      .join(', ');
  const [readable, withheld, exposed] = [named(false, true), named(false, false), named(true, true)];
  if (!readable) return [fault(`The account may not read ${label}.`, `GRANT SELECT (${withheld}) ON ${label} to it.`)];
  return exposed
    ? [
        warning(
          `The account can read denied columns of ${label} (${exposed}), so only opsgate's guard hides them.`,
          `Grant it SELECT on the other columns alone.`,
        ),
      ]
    : [];
}
