import { stringify } from 'node:querystring';
import { z } from 'zod';
import type { ReceivedRequest } from '#demo';
import { startSystem } from '#test/system';

export type System = Awaited<ReturnType<typeof startSystem>>;

export const Result = z.object({
  id: z.string(),
  status: z.string(),
  approval: z.object({ id: z.string(), steps: z.array(z.unknown()) }).optional(),
  evidence: z.object({ complete: z.boolean(), modelCalls: z.number() }),
});

/** The real services with audit on, and no rate limit on either side. */
export async function withSystem<Figures>(measure: (system: System) => Promise<Figures>): Promise<Figures> {
  const system = await startSystem({
    env: { OPSGATE_LOG_LEVEL: 'warn' },
    cloudflare: { rateLimits: false },
    policy: { cloudflare: { requestsPer5Minutes: 1_000_000, graphqlPer5Minutes: 1_000_000 } },
  });
  try {
    return await measure(system);
  } finally {
    await system.stop();
  }
}

/** Makes the same API calls with nothing in between, one after another. */
export async function callDirectly(
  { cloudflare }: System,
  calls: Pick<ReceivedRequest, 'method' | 'path' | 'query' | 'body' | 'token'>[],
): Promise<void> {
  for (const { method, path, query, body, token } of calls) {
    const response = await fetch(`${cloudflare.url}${path}?${stringify(query)}`, {
      method,
      headers: {
        authorization: `Bearer ${token === 'write' ? cloudflare.writeToken : cloudflare.readToken}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
    });
    await response.json();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}`);
  }
}
