import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { OpsError } from '#libs/base';
import { invalidSettings, type Instance, type ReaderOptions } from '#libs/sources/kit';
import { QUERIES_AT_ONCE } from '../catalog/limits.ts';
import { instancePolicy, type DatabasePolicy } from '../catalog/policy.ts';
import type { Statement } from './guard/grammar.ts';
import { applyPolicy, splitLabel, type Schema } from './guard/schema.ts';
import type { Dialect, Driver, Fetched } from './driver/index.ts';
import { toOpsError, type Exposure } from './failure.ts';

const SCHEMA_TTL_MS = 60_000;

/** One configured database. It connects on demand, so it recovers by itself after the server was down. */
export interface Database {
  name: string;
  policy: DatabasePolicy;
  dialect: Promise<Dialect>;
  schema(): Promise<Schema>;
  execute(statement: Statement, options: Exposure & { signal: AbortSignal }): Promise<Fetched>;
}

function loadDialect({ name }: Instance, url: string): Promise<Dialect> {
  if (/^postgres(ql)?:\/\//i.test(url)) return import('./postgres/index.ts');
  if (/^(mysql|mariadb):\/\//i.test(url) && URL.canParse(url)) return import('./mysql/index.ts');
  throw invalidSettings(
    `SQL_URL of the instance ${name} must look like postgres://user:password@host/db or mysql://….`,
  );
}

export function openDatabase(instance: Instance, options: Pick<ReaderOptions, 'policy' | 'log'>): Database {
  const { name } = instance;
  const log = options.log.child({ source: 'sql', instance: name });
  const policy = instancePolicy(options.policy, name);
  const url = instance.variables.SQL_URL?.trim() ?? '';
  const dialect = loadDialect(instance, url);
  let opened: Promise<Driver> | undefined;
  const connect = (): Promise<Driver> =>
    (opened ??= dialect.then(({ createDriver }) => createDriver(url, Math.round(policy.timeoutSeconds * 1_000))));
  const queue = new PQueue({ concurrency: QUERIES_AT_ONCE });
  let hasWarned = false;

  const schemas = new LRUCache<string, Schema>({
    max: 1,
    ttl: SCHEMA_TTL_MS,
    async fetchMethod() {
      const driver = await connect();
      const stored = await driver
        .readSchema(Object.keys(policy.tables).map((label) => splitLabel(label).name))
        .catch((error: unknown) => {
          throw toOpsError(error, driver, { policy, touchesPersonal: false });
        });
      const schema = applyPolicy(stored, policy, (await dialect).grammar);
      if (!hasWarned) warnAbout(schema);
      hasWarned = true;
      return schema;
    },
  });

  function warnAbout({ tables }: Schema): void {
    if (tables.length === 0) log.warn('no table is readable until sql.tables lists it');
    for (const { label: table, columns, fault } of tables) {
      if (fault) log.error({ table, fault: fault.en }, 'a listed table is closed');
      const exposed = columns.filter(({ access, isGranted }) => access === 'denied' && isGranted);
      if (exposed.length === 0) continue;
      log.warn(
        { table, columns: exposed.map((column) => column.name) },
        'the database account can read denied columns: revoke them',
      );
    }
  }

  const schema = (): Promise<Schema> => schemas.forceFetch(name);
  if (policy.checkAtStart) {
    schema().catch((error: unknown) => {
      log.warn({ code: error instanceof OpsError ? error.code : 'sql_failed' }, 'the database cannot be reached yet');
    });
  }

  return {
    name,
    policy,
    dialect,
    schema,
    // A running query keeps its place in the queue even if its request is over, since the server is still working on
    // it.
    execute: (statement, { signal, ...exposure }) =>
      queue.add(async () => {
        signal.throwIfAborted();
        const driver = await connect();
        return driver.execute(statement).catch((error: unknown) => {
          throw toOpsError(error, driver, { policy, ...exposure });
        });
      }),
  };
}
