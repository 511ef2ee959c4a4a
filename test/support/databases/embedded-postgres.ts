// PostgreSQL for the tests in `npm test`, which fetches no database server. It is the demo's: PGlite behind a socket.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import pg from 'pg';
import { createEngine } from '../../../demo/game/postgres/engine.ts';
import { createPostgres } from '../../../demo/game/postgres/server.ts';

const PASSWORD = 'the-password-of-this-database';
const STATEMENT_TIMEOUT_MS = 60_000;
/** The engine starts with the demo's tables, in a role that may only read them. */
const EMPTY = 'RESET ROLE; DROP SCHEMA public CASCADE; CREATE SCHEMA public;';

/** A database that holds what `script` makes. Its account may do anything. */
export async function startEmbeddedPostgres(script: string) {
  const engine = createEngine(() => ({}) as never, STATEMENT_TIMEOUT_MS);
  const server = createPostgres(engine, PASSWORD);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `postgres://admin:${PASSWORD}@127.0.0.1:${(server.address() as AddressInfo).port}/app`;

  const client = new pg.Client(url);
  await client.connect();
  await client.query(EMPTY + script).finally(() => client.end());
  return {
    url,
    stop() {
      server.close();
      return engine.unload();
    },
  };
}
