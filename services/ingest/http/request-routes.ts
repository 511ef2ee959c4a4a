import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { isTimezone } from '#libs/base';
import type { Result } from '#libs/replies';
import { callerOf, HttpError } from './caller.ts';
import { openOnce } from './idempotency.ts';
import type { Api } from './server.ts';
import { settled, visible, whyUnread } from './viewing.ts';

const filled = z.string().refine((text) => text.trim() !== '', 'Must not be empty');

const Body = z
  .strictObject({
    text: filled.optional(),
    code: filled.optional(),
    conversation: z.string().min(1).max(200).nullish(),
    timezone: z.string().trim().refine(isTimezone, 'Use an IANA time zone such as Asia/Seoul').nullish(),
  })
  .refine(({ text, code }) => (text === undefined) !== (code === undefined), 'Give either text or code');

export function requestRoutes(scope: FastifyInstance, api: Api): void {
  scope.post('/requests', async (request) => {
    const key = callerOf(request, 'ask');
    const { text, code = '', conversation, timezone } = Body.parse(request.body);
    const input = text === undefined ? { code } : { text: text.trim() };
    const order = { input, conversation: conversation ?? undefined, timezone: timezone ?? undefined };
    let result: Promise<Result> | undefined;
    const id = await openOnce(api, request, order, async (opening) => {
      const submitted = api.intake.submit({ ...opening, timezone: order.timezone, input }, 'soon');
      // A quick answer can come before its question is on record, and need not wait for that.
      result = settled(api, key, opening.id);
      await Promise.race([result, submitted]);
    });
    return result ?? settled(api, key, id);
  });

  scope.get<{ Params: { id: string } }>('/requests/:id', async (request) => {
    const key = callerOf(request);
    const { id } = request.params;
    // A card names the plan that went on with it, and not that plan's request.
    const reply = (await api.results.read(id)) ?? (await api.ledger.byPlan(id));
    if (!reply) throw new HttpError(404, await whyUnread(api.results, id));
    return visible(key, reply);
  });
}
