import PQueue from 'p-queue';
import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Reader, ReaderOptions, Run, Session } from '#libs/sources/kit';
import { QUERIES_AT_ONCE_PER_RUN } from '../catalog/limits.ts';
import { openDatabase, type Database } from './database.ts';
import { describe, tableLines } from './description.ts';
import { query } from './query.ts';

const Options = z.strictObject({ instance: z.string().optional() }).nullish();

export function createReader({ instances, ...shared }: Omit<ReaderOptions, 'redis'>): Reader {
  const databases = instances.map((instance) => openDatabase(instance, shared));

  function open(run: Run): Session {
    const queue = new PQueue({ concurrency: QUERIES_AT_ONCE_PER_RUN });

    function choose(given: unknown): Database {
      const options = Options.safeParse(given);
      const wanted = options.data?.instance ?? (databases.length === 1 ? databases[0]?.name : 'default');
      const database = databases.find(({ name }) => name === wanted);
      if (options.success && database) return database;

      run.requireGrant('sql');
      const names = databases.map(({ name }) => name).join(', ');
      throw new OpsError(
        {
          en: `Choose the database with a last argument { instance }, one of: ${names}.`,
          ko: `마지막 인자 { instance }로 데이터베이스를 지정하세요. 선택할 수 있는 값: ${names}.`,
        },
        { code: 'call_malformed' },
      );
    }

    return {
      functions: {
        'sql.query': (text, params, options) => queue.add(() => query(run, choose(options), text, params)),
        async 'sql.schema'(text, options) {
          const database = choose(options);
          const target = { source: 'sql', instance: database.name };
          const lines = await run.pass(target, { class: 'read', summary: 'schema', read: database }, tableLines);
          const wanted = typeof text === 'string' ? text.trim().toLowerCase() : '';
          return Object.entries(lines).flatMap(([label, line]) => (label.toLowerCase().includes(wanted) ? [line] : []));
        },
      },
      async describe() {
        run.requireGrant('sql');
        return (await Promise.all(databases.map(describe))).join('\n\n');
      },
    };
  }

  return { open };
}
