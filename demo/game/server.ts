// A simulated game backend to diagnose. story/ generates one history of it, with planted faults. postgres/, streams.ts
// and http/ serve that same history over the real protocols, and query/ evaluates PromQL and TraceQL.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';
import type { Rooms } from './http/mcp.ts';
import { gameMcpPolicy, gameVariables, SQL_TIMEOUT_SECONDS, type GameAddress } from './settings.ts';
import { createEngine } from './postgres/engine.ts';
import { createPostgres } from './postgres/server.ts';
import { generateStory } from './story/generate.ts';
import type { Story } from './story/story.ts';
import { writeStreams } from './streams.ts';

export interface GameOptions extends Partial<GameAddress> {
  streamsUrl: string;
  now?: () => number;
  sqlTimeoutMs?: number;
}

export interface DemoGame {
  /** The environment variables that connect opsgate to the game. */
  variables: Record<string, string>;
  /** The `mcp` section of `opsgate.yaml`. */
  mcpPolicy: object;
  readonly story: Story;
  isDatabaseLoaded(): boolean;
  /** Generates the story again for the present time, so that its faults are recent. */
  regenerate(): Promise<void>;
  close(): Promise<void>;
}

const newSecret = (): string => randomBytes(20).toString('hex');

/** Starts the game's servers, which listen at once. The database, telemetry and MCP server are built on first use. */
export async function startGame(options: GameOptions): Promise<DemoGame> {
  const { streamsUrl, secret = newSecret(), writeSecret = newSecret(), now = Date.now } = options;
  let story = generateStory(now());
  let telemetry: Promise<FastifyInstance> | undefined;
  await writeStreams(streamsUrl, story);

  const engine = createEngine(() => story.tables, options.sqlTimeoutMs ?? SQL_TIMEOUT_SECONDS * 1_000);
  const postgres = createPostgres(engine, secret);
  const rooms: Rooms = {
    all: () => story.tables.rooms,
    end(room) {
      Object.assign(room, { state: 'DONE', updated_at: new Date(now()) });
      return engine.unload();
    },
  };
  let tools: Promise<RequestListener> | undefined;
  const http = createServer((request, response) => {
    if (request.url === '/mcp') {
      tools ??= import('./http/mcp.ts').then(({ serveRoomTools }) =>
        serveRoomTools(rooms, { read: secret, write: writeSecret }),
      );
      void tools.then((serve) => serve(request, response));
      return;
    }
    telemetry ??= import('./http/telemetry.ts').then(({ createTelemetry }) => createTelemetry(story, secret, now));
    void telemetry.then((app) => app.routing(request, response));
  });

  const sockets = new Set<Socket>();
  async function listen(server: Server, port = 0): Promise<number> {
    server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  }
  const [sqlPort, httpPort] = await Promise.all([listen(postgres, options.sqlPort), listen(http, options.httpPort)]);

  return {
    variables: gameVariables({ sqlPort, httpPort, streamsUrl, secret, writeSecret }),
    mcpPolicy: gameMcpPolicy(httpPort),
    get story() {
      return story;
    },
    isDatabaseLoaded: () => engine.isLoaded(),
    async regenerate() {
      story = generateStory(now());
      telemetry = undefined;
      await Promise.all([engine.unload(), writeStreams(streamsUrl, story)]);
    },
    async close() {
      postgres.close();
      http.close();
      for (const socket of sockets) socket.destroy();
      await engine.unload();
    },
  };
}
