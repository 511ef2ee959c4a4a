import { hash, randomUUID } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { resultOf } from '#libs/result';
import { isTimezone } from '#libs/time';
import { askerOf, callerOf, HttpError, realmOf } from './caller.ts';
import type { Api } from './server.ts';

/** Under the idle limit of common proxies. Past it the result says `working`, and the caller asks again by id. */
const MAX_WAIT_MS = 55_000;

const filled = z.string().refine((text) => text.trim() !== '', 'Must not be empty');

const Body = z
  .strictObject({
    text: filled.optional(),
    code: filled.optional(),
    conversation: z.string().min(1).max(200).nullish(),
    timezone: z.string().trim().refine(isTimezone, 'Use an IANA time zone such as Asia/Seoul').nullish(),
  })
  .refine(({ text, code }) => (text === undefined) !== (code === undefined), 'Give either text or code');

export function requestRoutes(scope: FastifyInstance, { intake, results }: Api): void {
  scope.post('/requests', async (request) => {
    const key = callerOf(request, 'ask');
    const { text, code = '', conversation, timezone } = Body.parse(request.body);
    const id = randomUUID();
    await intake.submit({
      id,
      asOf: new Date().toISOString(),
      asker: askerOf(key),
      origin: { surface: 'http' },
      // Hashed, because a caller's name for it may be personal and Redis keys are not encrypted.
      conversation: realmOf(key) + (conversation ? hash('sha256', conversation) : id),
      timezone: timezone ?? undefined,
      input: text === undefined ? { code } : { text: text.trim() },
    });
    const reply = await results.waitFor(id, AbortSignal.timeout(MAX_WAIT_MS));
    if (!reply) throw new Error('The request left no record');
    return resultOf(reply);
  });

  scope.get<{ Params: { id: string } }>('/requests/:id', async (request) => {
    const key = callerOf(request);
    const reply = await results.read(request.params.id);
    if (!reply?.request.conversation.startsWith(realmOf(key))) {
      throw new HttpError(404, 'This key has no such request. Results are kept for a day.');
    }
    return resultOf(reply);
  });
}
