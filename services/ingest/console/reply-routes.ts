import { hash } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { ApiKey } from '#libs/access';
import { FROZEN_KEY } from '#libs/changes';
import type { Reply } from '#libs/messages';
import { toCsv } from '#libs/replies';
import { askerOf, callerOf, HttpError } from '../http/caller.ts';
import { openOnce } from '../http/idempotency.ts';
import type { Api } from '../http/server.ts';
import { isAuthor, NO_SUCH_REQUEST, owns, stored } from '../http/viewing.ts';
import { MAX_LISTED } from '../ledger.ts';
import { changeView } from './change-view.ts';
import { localeOf } from './locale.ts';
import { replyView } from './reply-view.ts';
import type { ChangeList, ChangeView, Stamps } from './views.ts';

/** Short, because a browser has only six connections for all the requests that a page follows. */
const WAIT_MS = 900;

const Question = z.strictObject({ text: z.string().trim().min(1), conversation: z.string().min(1).max(200) });
const Following = z.object({ after: z.coerce.number().default(-1) });
const Stamping = z.object({
  ids: z
    .string()
    .transform((ids) => ids.split(','))
    .pipe(z.array(z.string()).max(50)),
});
const Listing = z.object({ which: z.enum(['pending', 'past']) });

type ById = { Params: { id: string; table?: string } };

export function replyRoutes(scope: FastifyInstance, api: Api): void {
  const { service, intake, results, ledger } = api;
  const { policy, redis } = service;

  /** In the language and the zone of its question. */
  async function ownChange(key: ApiKey, reply: Reply): Promise<ChangeView | undefined> {
    return reply.cards && changeView(reply, { ...reply.request, asker: askerOf(key), policy }, redis);
  }

  async function ownReply(request: FastifyRequest<ById>): Promise<Reply> {
    const reply = await stored(results, request.params.id);
    if (!owns(callerOf(request), reply)) throw new HttpError(404, NO_SUCH_REQUEST);
    return reply;
  }

  scope.post('/questions', async (request) => {
    callerOf(request, 'ask');
    const { text, conversation } = Question.parse(request.body);
    const order = { input: { text }, conversation, timezone: localeOf(request).timezone };
    const id = await openOnce(api, request, order, (opening) => intake.submit({ ...order, ...opening }));
    // A refusal is not stored until it has come round on the bus.
    await results.waitFor(id, AbortSignal.timeout(10 * WAIT_MS), () => true);
    return { id };
  });

  scope.get<ById>('/replies/:id', async (request, response) => {
    const { after } = Following.parse(request.query);
    const isNew = ({ sequence }: Reply): boolean => sequence > after;
    const held = await ownReply(request);
    const reply = isNew(held) ? held : await results.waitFor(held.request.id, AbortSignal.timeout(WAIT_MS), isNew);
    if (!reply || !isNew(reply)) return response.code(204).send();
    return replyView(reply, await ownChange(callerOf(request), reply));
  });

  scope.get('/stamps', async (request): Promise<Stamps> => {
    const key = callerOf(request);
    const replies = await Promise.all(Stamping.parse(request.query).ids.map((id) => results.summary(id)));
    const stamps = replies
      .filter((reply) => reply !== undefined)
      .filter((reply) => owns(key, reply))
      .map(async (reply) => {
        const shown = JSON.stringify([reply.sequence, await ownChange(key, reply)]);
        return [reply.request.id, hash('sha256', shown, 'base64url')] as const;
      });
    return Object.fromEntries(await Promise.all(stamps));
  });

  scope.get<ById>('/replies/:id/tables/:table', async (request) => {
    const table = (await ownReply(request)).answer.tables?.[Number(request.params.table)];
    if (!table) throw new HttpError(404, 'That answer has no such table.');
    return { csv: toCsv([table]) };
  });

  scope.get('/changes/:which', async (request): Promise<ChangeList> => {
    const key = callerOf(request, 'ask', 'approve');
    const viewer = { ...localeOf(request), asker: askerOf(key), policy };
    const replies = await ledger.list(Listing.parse(request.params).which, viewer.asker);
    const visible = replies.filter(
      (reply) => key.roles.includes('approve') || owns(key, reply) || isAuthor(key, reply),
    );
    return {
      frozen: (await redis.exists(FROZEN_KEY)) === 1,
      changes: await Promise.all(visible.map((reply) => changeView(reply, viewer, redis))),
      cut: replies.length >= MAX_LISTED,
    };
  });
}
