import { stringify } from 'node:querystring';
import { z } from 'zod';
import type { ReceivedRequest } from '#demo';
import { startSystem } from '#test/system';
import { check } from './measure.ts';

export type System = Awaited<ReturnType<typeof startSystem>>;

export const Result = z.object({
  id: z.string(),
  status: z.string(),
  approval: z.object({ id: z.string(), steps: z.array(z.unknown()) }).optional(),
  evidence: z.object({ complete: z.boolean(), modelCalls: z.number() }),
});

/** The real services with audit on, and no rate limit on either side. */
export async function withSystem<Figures>(
  measure: (system: System) => Promise<Figures>,
  { env, policy, latencyMs = 0 }: { env?: Record<string, string>; policy?: object; latencyMs?: number } = {},
): Promise<Figures> {
  const system = await startSystem({
    realUp: true,
    env: { OPSGATE_LOG_LEVEL: 'warn', ...env },
    cloudflare: { rateLimits: false, latencyMs },
    policy: { cloudflare: { requestsPer5Minutes: 1_000_000, graphqlPer5Minutes: 1_000_000 }, ...policy },
  });
  try {
    return await measure(system);
  } finally {
    await system.stop();
  }
}

export async function askByRecipe(system: System, text: string): Promise<void> {
  const { status, evidence } = Result.parse(await system.ask(text));
  check(
    status === 'answered' && evidence.complete && evidence.modelCalls === 0,
    `"${text}" was not answered by a recipe`,
  );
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
