import { z } from 'zod';
import { startCloudflare } from './cloudflare/server.ts';
import { plantStories } from './cloudflare/stories/plant.ts';
import { HOUR, SECOND } from './synthetic/time.ts';
import { startGame, type DemoGame } from './game/server.ts';

const Port = z.coerce.number().int().min(0).max(65_535).optional();

const Variables = z.object({
  DEMO_PORT: Port,
  DEMO_READ_TOKEN: z.string().min(1).optional(),
  DEMO_WRITE_TOKEN: z.string().min(1).optional(),
  DEMO_RATE_LIMITS: z.enum(['on', 'off']).optional(),
  DEMO_STORIES: z.enum(['on', 'off']).optional(),
  DEMO_LATENCY_MS: z.coerce.number().min(0).optional(),
  DEMO_AUDIT_LAG_MS: z.coerce
    .number()
    .min(0)
    .default(30 * SECOND),
  DEMO_SQL_PORT: Port,
  DEMO_TELEMETRY_PORT: Port,
  DEMO_GAME_WRITE_SECRET: z.string().min(1).optional(),
  DEMO_GAME_SECRET: z.string().regex(/^\w+$/).optional(),
});

type Given = Record<string, string | undefined>;

/**
 * Starts the simulated Cloudflare account, configured by the `DEMO_` variables. The server keeps no request log,
 * because it may run for days. Its stories are planted again each hour, to keep them recent.
 */
export async function serveAccount(given: Given): ReturnType<typeof startCloudflare> {
  const env = Variables.parse(given);
  const demo = await startCloudflare({
    port: env.DEMO_PORT,
    tokens: { read: env.DEMO_READ_TOKEN, write: env.DEMO_WRITE_TOKEN },
    rateLimits: env.DEMO_RATE_LIMITS === 'off' ? false : {},
    latencyMs: env.DEMO_LATENCY_MS,
    auditLagMs: env.DEMO_AUDIT_LAG_MS,
    keepRequests: false,
  });
  if (env.DEMO_STORIES !== 'off') {
    plantStories(demo.account, Date.now());
    setInterval(() => plantStories(demo.account, Date.now()), HOUR).unref();
  }
  return demo;
}

/**
 * Starts the game as the `DEMO_` variables describe it. Its data is generated again each hour, to keep the faults
 * recent.
 */
export async function serveGame(given: Given, streamsUrl: string): Promise<DemoGame> {
  const env = Variables.parse(given);
  const game = await startGame({
    streamsUrl,
    sqlPort: env.DEMO_SQL_PORT,
    httpPort: env.DEMO_TELEMETRY_PORT,
    secret: env.DEMO_GAME_SECRET,
    writeSecret: env.DEMO_GAME_WRITE_SECRET,
  });
  const regenerate = (): Promise<void> =>
    game.regenerate().catch(() => console.error("The demo's streams were not renewed."));
  setInterval(() => void regenerate(), HOUR).unref();
  return game;
}
