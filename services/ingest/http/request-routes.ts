import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { isTimezone } from '#libs/time';
import { callerOf, openingOf } from './caller.ts';
import type { Api } from './server.ts';
import { settled, visible } from './viewing.ts';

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
    const opening = openingOf(key, conversation);
    const input = text === undefined ? { code } : { text: text.trim() };
    const submitted = api.intake.submit({ ...opening, timezone: timezone ?? undefined, input }, 'soon');
    const result = settled(api, key, opening.id);
    return Promise.race([result, submitted.then(() => result)]);
  });

  scope.get<{ Params: { id: string } }>('/requests/:id', async (request) =>
    visible(callerOf(request), await api.results.read(request.params.id)),
  );
}
