import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Reply } from '#libs/messages';
import { callerOf, HttpError, openingOf } from './caller.ts';
import type { Api } from './server.ts';
import { NO_SUCH_REQUEST, owns, stored } from './viewing.ts';

const Feedback = z.strictObject({
  rating: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['up', 'down'])),
});
const Saving = z.strictObject({ request: z.string(), name: z.string(), phrase: z.string().optional() });

export function reviewRoutes(scope: FastifyInstance, { results, reviews }: Api): void {
  async function ownReply(request: FastifyRequest, id: string): Promise<Reply> {
    const reply = await stored(results, id);
    if (!owns(callerOf(request), reply)) throw new HttpError(404, NO_SUCH_REQUEST);
    return reply;
  }

  scope.post<{ Params: { id: string } }>('/requests/:id/feedback', async (request) => {
    const by = openingOf(callerOf(request, 'ask'));
    const { rating } = Feedback.parse(request.body);
    await reviews.rate(await ownReply(request, request.params.id), by, rating === 'up');
    return { rating };
  });

  scope.get('/recipes', async (request) => {
    callerOf(request, 'approve');
    return reviews.recipeStore.saved();
  });

  scope.post('/recipes', async (request, response) => {
    const by = openingOf(callerOf(request, 'approve'));
    const { request: id, name, phrase } = Saving.parse(request.body);
    return response.code(201).send(await reviews.save(await ownReply(request, id), by, name, phrase));
  });

  scope.delete<{ Params: { name: string } }>('/recipes/:name', async (request) => {
    await reviews.remove(openingOf(callerOf(request, 'approve')), request.params.name);
    return { removed: request.params.name };
  });
}
