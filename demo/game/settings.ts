// How opsgate is configured to read the game. The command line imports this without loading the game's servers.
import { shipped } from '#libs/base';
import { TENANT } from './story/story.ts';

export const SQL_TIMEOUT_SECONDS = 10;

/** The game's sections of `opsgate.yaml`. */
export const GAME_POLICY = {
  sql: {
    tables: {
      users: { deny: ['refresh_token'], pii: ['email', 'nickname'] },
      rooms: {},
      players: {},
      games: {},
      outbox_events: {},
    },
    timeoutSeconds: SQL_TIMEOUT_SECONDS,
    checkAtStart: false,
  },
  streams: { keys: ['game:*', 'room:*'] },
};

export const GAME_SOURCES = ['sql', 'prometheus', 'loki', 'tempo', 'streams', 'docs', 'mcp'];

export interface GameAddress {
  sqlPort: number;
  httpPort: number;
  /** The URL of the Redis server for the game's streams. The server should hold nothing else of value. */
  streamsUrl: string;
  /** The database's password, which is also the bearer token for the game's HTTP servers. */
  secret: string;
  /** The only bearer token that can end a room. */
  writeSecret: string;
}

/** Returns the environment variables that connect opsgate to the game. They are the same as for real servers. */
export function gameVariables({
  sqlPort,
  httpPort,
  streamsUrl,
  secret,
  writeSecret,
}: GameAddress): Record<string, string> {
  const base = `http://127.0.0.1:${httpPort}`;
  return {
    SQL_URL: `postgres://opsgate:${secret}@127.0.0.1:${sqlPort}/game`,
    PROMETHEUS_URL: `${base}/prometheus`,
    PROMETHEUS_TOKEN: secret,
    LOKI_URL: `${base}/logs`,
    LOKI_TOKEN: secret,
    LOKI_TENANT: TENANT,
    TEMPO_URL: `${base}/tempo`,
    TEMPO_TOKEN: secret,
    TEMPO_TENANT: TENANT,
    STREAMS_REDIS_URL: streamsUrl,
    MCP_READ_TOKEN_GAME: secret,
    MCP_WRITE_TOKEN_GAME: writeSecret,
    RUNBOOKS_DIR: shipped('demo/runbooks'),
    OPSGATE_TEAM_DIR: shipped('demo/team'),
  };
}

/** The game's own MCP server, as `opsgate.yaml` lists it. */
export function gameMcpPolicy(httpPort: number): object {
  const does = { en: 'End a stuck game room', ko: '멈춘 게임 방 종료' };
  const tools = { room_status: 'read', end_room: { class: 'approval', does, highRisk: false } };
  return { servers: { game: { url: `http://127.0.0.1:${httpPort}/mcp`, tools } } };
}
