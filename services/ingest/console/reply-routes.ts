import { hash } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { ApiKey } from '#libs/access';
import { isRecord, Language } from '#libs/base';
import type { Reply } from '#libs/messages';
import { toCsv } from '#libs/replies';
import { isFrozen } from '../decisions/freeze.ts';
import { keyAsker, keySubject, requireCaller, HttpError } from '../http/caller.ts';
import { openOnce, type OpenOnceContext } from '../http/idempotency.ts';
import type { HttpContext } from '../http/server.ts';
import { isAuthor, owns, requireOwnReply } from '../http/visibility.ts';
import { parseForm } from '../requests/input.ts';
import type { Submission } from '../requests/intake.ts';
import { MAX_LISTED } from '../results/change-index.ts';
import { activeView } from './active-view.ts';
import { changeView } from './change-view.ts';
import { readerLocale } from './locale.ts';
import { replyView } from './reply-view.ts';
import type { ActiveView, ChangeList, ChangeView, Stamps } from './views.ts';

/** How long a poll is held open. It is short, because a browser has only six connections for all of a page's polls. */
const WAIT_MS = 900;

const Conversation = z.string().min(1).max(200);
const Question = z.strictObject({
  text: z.string().trim().min(1),
  file: z.string().optional(),
  keeps: z.string().optional(),
  conversation: Conversation,
});
const Chosen = z.strictObject({ form: z.unknown(), conversation: Conversation, language: Language });
const AfterQuery = z.object({ after: z.coerce.number().default(-1) });
const IdsQuery = z.object({
  ids: z
    .string()
    .transform((ids) => ids.split(','))
    .pipe(z.array(z.string()).max(50)),
});
const ListParams = z.object({ which: z.enum(['pending', 'past']) });

type ById = { Params: { id: string; table?: string } };

/** A question is typed, or is the form of a button that was clicked. */
function parseQuestion(body: unknown): Pick<Submission, 'input' | 'file' | 'keeps' | 'conversation' | 'language'> {
  if (isRecord(body) && 'form' in body) {
    const { form, ...chosen } = Chosen.parse(body);
    return { input: { form: parseForm(form) }, ...chosen };
  }
  const { text, ...rest } = Question.parse(body);
  return { input: { text }, ...rest };
}

export function replyRoutes(
  scope: FastifyInstance,
  context: OpenOnceContext & Pick<HttpContext, 'env' | 'policy' | 'intake' | 'changeIndex' | 'listActive'>,
): void {
  const { policy, redis, intake, results, changeIndex, listActive } = context;

  /** Builds the view of the cards of the key's own request, in the language and time zone of the question. */
  async function ownChange(key: ApiKey, reply: Reply): Promise<ChangeView | undefined> {
    return reply.cards && changeView(reply, { ...reply.request, asker: keyAsker(key), policy }, context);
  }

  const ownReply = (request: FastifyRequest<ById>): Promise<Reply> =>
    requireOwnReply(results, requireCaller(request), request.params.id);

  scope.post('/questions', async (request) => {
    requireCaller(request, 'ask');
    const content = { ...parseQuestion(request.body), timezone: readerLocale(request).timezone };
    if (content.keeps !== undefined) await requireOwnReply(results, requireCaller(request), content.keeps);
    const id = await openOnce(context, request, content, (envelope) => intake.submit({ ...content, ...envelope }));
    // A refusal is stored only when it comes back over the bus. Until then the page would get a 404 for this id.
    await results.waitFor(id, AbortSignal.timeout(10 * WAIT_MS), () => true);
    return { id };
  });

  scope.get<ById>('/replies/:id', async (request, response) => {
    const { after } = AfterQuery.parse(request.query);
    const isNew = ({ sequence }: Reply): boolean => sequence > after;
    const held = await ownReply(request);
    const reply = isNew(held) ? held : await results.waitFor(held.request.id, AbortSignal.timeout(WAIT_MS), isNew);
    if (!reply || !isNew(reply)) return response.code(204).send();
    return replyView(reply, await ownChange(requireCaller(request), reply));
  });

  scope.get('/stamps', async (request): Promise<Stamps> => {
    const key = requireCaller(request);
    const replies = await Promise.all(IdsQuery.parse(request.query).ids.map((id) => results.summary(id)));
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

  scope.get('/active', async (request): Promise<ActiveView> => {
    const key = requireCaller(request, 'ask', 'approve');
    return activeView(await listActive(keySubject(key)), readerLocale(request));
  });

  scope.get('/changes/:which', async (request): Promise<ChangeList> => {
    const key = requireCaller(request, 'ask', 'approve');
    const viewer = { ...readerLocale(request), asker: keyAsker(key), policy };
    const replies = await changeIndex.list(ListParams.parse(request.params).which, viewer.asker);
    const visible = replies.filter(
      (reply) => key.roles.includes('approve') || owns(key, reply) || isAuthor(key, reply),
    );
    return {
      frozen: await isFrozen(redis),
      changes: await Promise.all(visible.map((reply) => changeView(reply, viewer, context))),
      cut: replies.length >= MAX_LISTED,
    };
  });
}
