import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Status, StepState } from '#libs/messages';

const Step = z.object({ title: z.string(), after: z.unknown(), state: StepState });

export const Result = z.object({
  id: z.string(),
  status: Status,
  text: z.string(),
  approval: z.object({ id: z.string() }).optional(),
  plans: z.array(z.object({ id: z.string(), steps: z.array(Step) })).default([]),
  notices: z.array(z.object({ kind: z.string() })).default([]),
});
export type Result = z.infer<typeof Result>;

const KEY_TRIES = 60;

export type Input = { text: string } | { code: string };

/**
 * A client of the HTTP API. It calls the replicas in turn, dead or alive, like a load balancer with no health checks. A
 * call that fails gives undefined.
 */
export interface Api {
  createKey(name: string): Promise<string>;
  submit(input: Input, key?: string, idempotencyKey?: string): Promise<Result | undefined>;
  read(id: string, key?: string): Promise<Result | undefined>;
  decide(planId: string, decision: 'approve' | 'reject'): Promise<Result | undefined>;
  /** Throws unless changes are then frozen. */
  freeze(): Promise<void>;
}

export function createApi(origins: string[], adminKey: string): Api {
  let turn = 0;

  async function call(path: string, body?: object, key = adminKey, idempotencyKey?: string): Promise<unknown> {
    const headers = {
      authorization: `Bearer ${key}`,
      'content-type': 'application/json',
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
    };
    const sending = body && { method: 'POST', body: JSON.stringify(body) };
    return fetch(`${origins[turn++ % origins.length]}/v1${path}`, { headers, ...sending })
      .then((response) => (response.ok ? response.json() : undefined))
      .catch(() => undefined);
  }
  const result = async (answer: Promise<unknown>): Promise<Result | undefined> => Result.optional().parse(await answer);

  return {
    async createKey(name) {
      // After a spell of faults, a replica may still be starting.
      for (let tries = 0; tries < KEY_TRIES; tries++, await sleep(1_000)) {
        const made = await call('/keys', { name: `${name}${tries || ''}`, roles: ['ask'] });
        if (made) return z.object({ key: z.string() }).parse(made).key;
      }
      throw new Error('No replica made a key');
    },
    submit: (input, key, idempotencyKey) => result(call('/requests', input, key, idempotencyKey)),
    read: (id, key) => result(call(`/requests/${id}`, undefined, key)),
    decide: (planId, decision) => result(call(`/approvals/${planId}`, { decision })),
    freeze: async () => void z.object({ frozen: z.literal(true) }).parse(await call('/freeze', {})),
  };
}
