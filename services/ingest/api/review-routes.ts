import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { requireCaller, keySubject } from '../http/caller.ts';
import type { HttpContext } from '../http/server.ts';
import { requireOwnReply } from '../http/visibility.ts';

const Feedback = z.strictObject({
  rating: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['up', 'down'])),
});
const Saving = z.strictObject({ request: z.string(), name: z.string(), phrase: z.string().optional() });

export function reviewRoutes(
  scope: FastifyInstance,
  { results, reviews }: Pick<HttpContext, 'results' | 'reviews'>,
): void {
  scope.post<{ Params: { id: string } }>('/requests/:id/feedback', async (request) => {
    const key = requireCaller(request, 'ask');
    const { rating } = Feedback.parse(request.body);
    await reviews.rate(await requireOwnReply(results, key, request.params.id), keySubject(key), rating === 'up');
    return { rating };
  });

  scope.get('/recipes', async (request) => {
    requireCaller(request, 'approve');
    return reviews.recipeStore.saved();
  });

  scope.post('/recipes', async (request, response) => {
    const key = requireCaller(request, 'approve');
    const { request: id, name, phrase } = Saving.parse(request.body);
    return response
      .code(201)
      .send(await reviews.save(await requireOwnReply(results, key, id), keySubject(key), name, phrase));
  });

  scope.delete<{ Params: { name: string } }>('/recipes/:name', async (request) => {
    await reviews.remove(keySubject(requireCaller(request, 'approve')), request.params.name);
    return { removed: request.params.name };
  });
}
