// The child process that runs PGlite. The first message that it receives holds the tables to load. Each later message
// holds bytes of PostgreSQL's wire protocol.
import { on } from 'node:events';
import { readFile } from 'node:fs/promises';
import { PGlite } from '@electric-sql/pglite';
import { dataDir } from '@electric-sql/pglite-prepopulatedfs';
import { shipped } from '#libs/base';

process.once('disconnect', () => process.exit());
const messages = on(process, 'message');
const database = await PGlite.create({ loadDataDir: await dataDir() });

async function load(tables: object): Promise<Uint8Array> {
  await database.exec(await readFile(shipped('demo/game/postgres/schema.sql'), 'utf8'));
  for (const [table, rows] of Object.entries(tables)) {
    await database.query(`INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1)`, [rows]);
  }
  await database.exec('ANALYZE users, rooms, players, games, outbox_events; SET ROLE opsgate');
  return new Uint8Array();
}

async function exchange(request: Uint8Array): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  await database.execProtocolRawStream(request, { onRawData: (chunk) => chunks.push(Buffer.from(chunk)) });
  return Buffer.concat(chunks);
}

for await (const [message] of messages) {
  process.send?.(await (message instanceof Uint8Array ? exchange(message) : load(message)));
}
