import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { isTimezone } from '#libs/base';
import type { Result } from '#libs/replies';
import { requireCaller, HttpError } from '../http/caller.ts';
import { openOnce, type OpenOnceContext } from '../http/idempotency.ts';
import type { HttpContext } from '../http/server.ts';
import { requireVisible, waitForResult, whyMissing } from '../http/visibility.ts';

const filled = z.string().refine((text) => text.trim() !== '', 'Must not be empty');

const Body = z
  .strictObject({
    text: filled.optional(),
    code: filled.optional(),
    conversation: z.string().min(1).max(200).nullish(),
    timezone: z.string().trim().refine(isTimezone, 'Use an IANA time zone such as Asia/Seoul').nullish(),
  })
  .refine(({ text, code }) => (text === undefined) !== (code === undefined), 'Give either text or code');

export function requestRoutes(
  scope: FastifyInstance,
  context: OpenOnceContext & Pick<HttpContext, 'intake' | 'changeIndex'>,
): void {
  const { intake, results, changeIndex } = context;

  scope.post('/requests', async (request) => {
    const key = requireCaller(request, 'ask');
    const { text, code = '', conversation, timezone } = Body.parse(request.body);
    const input = text === undefined ? { code } : { text: text.trim() };
    const content = { input, conversation: conversation ?? undefined, timezone: timezone ?? undefined };
    let result: Promise<Result> | undefined;
    const id = await openOnce(context, request, content, async (envelope) => {
      const submitted = intake.submit({ ...envelope, timezone: content.timezone, input }, 'soon');
      // A quick answer can arrive before the question's audit event is stored. The answer is returned without waiting.
      result = waitForResult(results, key, envelope.id);
      await Promise.race([result, submitted]);
    });
    return result ?? waitForResult(results, key, id);
  });

  scope.get<{ Params: { id: string } }>('/requests/:id', async (request) => {
    const key = requireCaller(request);
    const { id } = request.params;
    // The id may be a plan id, because the card of a resumed change names the later plan and not that plan's request.
    const reply = (await results.read(id)) ?? (await changeIndex.byPlan(id));
    if (!reply) throw new HttpError(404, await whyMissing(results, id));
    return requireVisible(key, reply);
  });
}
