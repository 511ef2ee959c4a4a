// A small game's database with planted secrets, and the SQL source that reads it.
import { catalog } from '../../../libs/sources/sql/catalog/index.ts';
import { createReader } from '../../../libs/sources/sql/read/index.ts';
import { startDatabase, type ServerName } from './servers.ts';
import { startEmbeddedPostgres } from './embedded-postgres.ts';
import { testRun } from '../gate.ts';
import { silentLog } from '../servers.ts';

export const GAME_TABLES = {
  users: { deny: ['refresh_token'], pii: ['email', 'nickname'] },
  rooms: {},
  outbox_events: {},
};

/** Every denied value holds `qzsecret`, and every personal one `vxperson`. */
export const PLANTED = /qzsecret|vxperson/i;
export const ODD_NICKNAME = String.raw`vxperson O'Neil \ 둘`;

const ROWS = (nickname: string) => `
  INSERT INTO users VALUES
    (1, 'vxperson.one@example.com', 'vxperson one', 'qzsecret1', now()),
    (2, 'vxperson.two@example.com', ${nickname}, 'qzsecret2', now()),
    (3, 'vxperson.three@example.com', NULL, 'qzsecret3', now());
  INSERT INTO rooms VALUES (1, 'A4BX', 'PLAYING', 1, now()), (2, 'K7QP', 'READY', 2, now());
  INSERT INTO outbox_events VALUES
    (1, 'A4BX', 'DEAD_LETTER', 'room update', '{"type": "start"}', now()),
    (2, 'K7QP', 'PENDING', 'room create', '{"type": "open"}', now());
  INSERT INTO oauth_accounts VALUES (1, 'qzsecret4');
  INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
  INSERT INTO room SELECT a.n * 1000 + b.n * 100 + c.n * 10 + d.n FROM digits a, digits b, digits c, digits d WHERE a.n < 5`;

const TABLES = (state: string, moment: string, json: string) => `
  CREATE TABLE users (id bigint PRIMARY KEY, email varchar(99), nickname varchar(99), refresh_token varchar(99), created_at ${moment});
  CREATE TABLE rooms (id bigint PRIMARY KEY, join_code varchar(9), state ${state}, owner_id bigint, created_at ${moment},
    FOREIGN KEY (owner_id) REFERENCES users (id));
  CREATE TABLE outbox_events (id bigint PRIMARY KEY, join_code varchar(9), status varchar(99), event_type varchar(99),
    payload ${json}, created_at ${moment});
  CREATE TABLE oauth_accounts (id bigint, secret varchar(99));
  CREATE TABLE digits (n int);
  CREATE TABLE room (id int);`;

const STATES = `ENUM ('READY', 'PLAYING', 'DONE')`;
const QUOTED = `'${ODD_NICKNAME.replace("'", "''")}'`;
const SCRIPTS = {
  postgresql: `CREATE TYPE room_state AS ${STATES}; ${TABLES('room_state', 'timestamptz', 'jsonb')} ${ROWS(QUOTED)}`,
  mysql: TABLES(STATES, 'datetime(6)', 'json') + ROWS(QUOTED.replace('\\', '\\\\')),
};

/** MariaDB has no function of its own whose error quotes a value, as MySQL's of this name does. */
export const FAILING_FUNCTION = `CREATE FUNCTION uuid_to_bin(given text) RETURNS int DETERMINISTIC BEGIN
  DECLARE complaint text DEFAULT concat('Incorrect value: ', quote(left(given, 99)));
  SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = complaint; RETURN 0; END`;

export const dialectOf = (server: ServerName) => (server === 'mariadb' ? 'mysql' : server);

/** A small game's database. Its account may do anything, so that only the guard stands in the way. */
export async function startGame(server: ServerName) {
  const database = await startDatabase(server);
  await database.admin(SCRIPTS[dialectOf(server)]);
  if (server === 'mariadb') await database.admin(FAILING_FUNCTION);
  return database;
}

/** The same database, with no server to fetch. */
export const startEmbeddedGame = () => startEmbeddedPostgres(SCRIPTS.postgresql);

/** The real SQL source. Each call of the result opens one run behind the real gate. */
export function sqlReader(
  urls: string | Record<string, string>,
  policy: object = { tables: GAME_TABLES },
  log = silentLog,
) {
  const instances = Object.entries(typeof urls === 'string' ? { default: urls } : urls).map(([name, SQL_URL]) => ({
    name,
    variables: { SQL_URL },
  }));
  const reader = createReader({ instances, policy: catalog.policy.parse(policy), log });
  return (overrides?: Parameters<typeof testRun>[0]) => {
    const { run, evidence, people } = testRun(overrides);
    const session = reader.open(run);
    const query = (...args: unknown[]) =>
      session.functions['sql.query']!(...args) as Promise<{ rows: Record<string, unknown>[]; truncated: boolean }>;
    return { run, evidence, people, session, query };
  };
}
