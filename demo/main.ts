import { z } from 'zod';
import { startCloudflare } from './cloudflare/server.ts';
import { HOUR } from './cloudflare/time.ts';
import { startGame } from './game/server.ts';

const Port = z.coerce.number().int().min(0).max(65_535).optional();

const env = z
  .object({
    DEMO_PORT: Port,
    DEMO_READ_TOKEN: z.string().min(1).optional(),
    DEMO_WRITE_TOKEN: z.string().min(1).optional(),
    DEMO_RATE_LIMITS: z.enum(['on', 'off']).optional(),
    DEMO_LATENCY_MS: z.coerce.number().min(0).optional(),
    DEMO_STREAMS_URL: z.url().optional(),
    DEMO_SQL_PORT: Port,
    DEMO_TELEMETRY_PORT: Port,
    DEMO_GAME_WRITE_SECRET: z.string().min(1).optional(),
    DEMO_GAME_SECRET: z.string().regex(/^\w+$/).optional(),
  })
  .parse(process.env);

// Registered before listening, so that a parent which dies during start-up leaves no orphan.
for (const event of ['disconnect', 'SIGTERM']) process.once(event, () => process.exit());

const { url, readToken, writeToken, accountId } = await startCloudflare({
  port: env.DEMO_PORT,
  tokens: { read: env.DEMO_READ_TOKEN, write: env.DEMO_WRITE_TOKEN },
  rateLimits: env.DEMO_RATE_LIMITS === 'off' ? false : {},
  latencyMs: env.DEMO_LATENCY_MS,
  keepRequests: false,
});

async function serveGame(streamsUrl: string): Promise<Record<string, string>> {
  const ports = { sqlPort: env.DEMO_SQL_PORT, httpPort: env.DEMO_TELEMETRY_PORT };
  const game = await startGame({
    ...ports,
    streamsUrl,
    secret: env.DEMO_GAME_SECRET,
    writeSecret: env.DEMO_GAME_WRITE_SECRET,
  });
  setInterval(() => void game.retell(), HOUR);
  return game.variables;
}

const game = env.DEMO_STREAMS_URL === undefined ? undefined : await serveGame(env.DEMO_STREAMS_URL);
const address = { url, readToken, writeToken, accountId, game };
if (process.send === undefined) console.log(JSON.stringify(address));
else if (process.connected) process.send(address);
else process.exit();
