// Serves PGlite over PostgreSQL's wire protocol.
// @electric-sql/pglite-socket cannot do this job. It checks no password. It also needs a loaded PGlite in its own
// process, whereas ours is in a child process, which starts on the first query and is killed to end a statement that
// runs too long.
import { createServer, type Server, type Socket } from 'node:net';
import type { Engine } from './engine.ts';
import { encode, fatal, IDLE, int32, createReceiver, type Receive } from './wire.ts';

const ENCRYPTION_REQUESTS = new Set([80_877_103, 80_877_104]);
const [AUTHENTICATED, PASSWORD_WANTED] = [0, 3];
/** The message types Query, Sync and Flush. After sending any of them, the client waits for a reply. */
const AWAITS_REPLY = new Set(['Q', 'S', 'H']);
const TERMINATE = 'X';
const ABANDON = Buffer.concat([encode('S'), encode('Q', 'ROLLBACK\0')]);
const SETTINGS = { server_version: '18.3', client_encoding: 'UTF8', standard_conforming_strings: 'on' };

/** Creates the server. Connections take turns on PGlite's only session, one transaction at a time, as in a pooler. */
export function createPostgres(engine: Engine, password: string): Server {
  return createServer({ noDelay: true }, (socket) => {
    socket.on('error', () => socket.destroy());
    serveConnection(socket, engine, password).then(
      () => socket.end(),
      (error: Error) =>
        socket.end(
          error.name === 'AbortError'
            ? fatal('57014', 'canceling statement due to statement timeout')
            : fatal('57P01', 'terminating connection'),
        ),
    );
  });
}

async function serveConnection(socket: Socket, engine: Engine, password: string): Promise<void> {
  const receive = createReceiver(socket);
  if (!(await authenticate(socket, receive, password))) return;

  let request = await nextRequest(receive);
  while (request) {
    await engine.borrow(async (exchange) => {
      while (request) {
        const reply = await exchange(request);
        socket.write(reply);
        if (reply.subarray(-IDLE.length).equals(IDLE)) return;
        request = await nextRequest(receive);
      }
      await exchange(ABANDON);
    });
    request &&= await nextRequest(receive);
  }
}

async function authenticate(socket: Socket, receive: Receive, password: string): Promise<boolean> {
  let opening = await receive({ typed: false });
  while (opening && ENCRYPTION_REQUESTS.has(opening.body.readInt32BE())) {
    socket.write('N');
    opening = await receive({ typed: false });
  }
  socket.write(encode('R', int32(PASSWORD_WANTED)));
  if ((await receive())?.body.toString() !== `${password}\0`) {
    socket.write(fatal('28P01', 'password authentication failed'));
    return false;
  }
  const settings = Object.entries(SETTINGS).map(([name, value]) => encode('S', `${name}\0${value}\0`));
  socket.write(Buffer.concat([encode('R', int32(AUTHENTICATED)), ...settings, IDLE]));
  return true;
}

async function nextRequest(receive: Receive): Promise<Buffer | undefined> {
  const messages: Buffer[] = [];
  for (let message = await receive(); message && message.type !== TERMINATE; message = await receive()) {
    messages.push(encode(message.type, message.body));
    if (AWAITS_REPLY.has(message.type)) return Buffer.concat(messages);
  }
  return undefined;
}
