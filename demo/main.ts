import { z } from 'zod';
import { startCloudflare } from './index.ts';

const env = z
  .object({
    DEMO_PORT: z.coerce.number().int().min(0).max(65_535).optional(),
    DEMO_READ_TOKEN: z.string().min(1).optional(),
    DEMO_WRITE_TOKEN: z.string().min(1).optional(),
    DEMO_RATE_LIMITS: z.enum(['on', 'off']).optional(),
    DEMO_LATENCY_MS: z.coerce.number().min(0).optional(),
  })
  .parse(process.env);

// Registered before listening, so that a parent which dies during start-up leaves no orphan.
process.once('disconnect', () => process.exit());

const { url, readToken, writeToken, accountId } = await startCloudflare({
  port: env.DEMO_PORT,
  tokens: { read: env.DEMO_READ_TOKEN, write: env.DEMO_WRITE_TOKEN },
  rateLimits: env.DEMO_RATE_LIMITS === 'off' ? false : {},
  latencyMs: env.DEMO_LATENCY_MS,
  keepRequests: false,
});

const address = { url, readToken, writeToken, accountId };
if (process.send === undefined) console.log(JSON.stringify(address));
else if (process.connected) process.send(address);
else process.exit();
