import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { withoutControls } from '#libs/base';
import { isLarge, planFile } from '#libs/changes';
import { isFinal, StepId, TimeLimit, type Reply } from '#libs/messages';
import { isFrozen, setFrozen } from '../decisions/freeze.ts';
import { keyAsker, requireCaller, HttpError, keySubject } from '../http/caller.ts';
import { openOnce, type OpenOnceContext } from '../http/idempotency.ts';
import type { HttpContext } from '../http/server.ts';
import { NO_SUCH_REQUEST, requireOwnReply, resultFor, waitForResult } from '../http/visibility.ts';
import { isStandalone } from '../results/request-markers.ts';

const MAX_MINUTES = Number(TimeLimit.maxValue) / 60_000;
const STATUS_CODES = { unknown: 404, rights: 403, conflict: 409 };

const Body = z.strictObject({
  decision: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['approve', 'reject', 'stop'])),
  /** The hash of the card that the decider was shown. If given, the decision counts only for that card. */
  hash: z.string().optional(),
});

const Steps = z.object({ steps: z.array(StepId).min(1).optional() });
const Minutes = z.int().min(1).max(MAX_MINUTES);
const REVISIT_BODIES = {
  undo: Steps,
  resume: z.object({}),
  extend: Steps.extend({ minutes: Minutes.optional() })
    .strict()
    .transform(({ steps, minutes }) => ({ steps, byMs: minutes && minutes * 60_000 })),
};
const NO_SUCH_OFFER = 'That result has no such offer. Offers are numbered from 1.';

const DiffQuery = z.object({ format: z.enum(['text', 'json']).default('text') });

type ById = { Params: { id: string } };

export function approvalRoutes(
  scope: FastifyInstance,
  context: OpenOnceContext & Pick<HttpContext, 'policy' | 'trail' | 'decisions' | 'takeOffer' | 'changeIndex'>,
): void {
  const { redis, results, decisions, takeOffer, changeIndex } = context;

  scope.get('/approvals', async (request) => {
    const key = requireCaller(request, 'ask', 'approve');
    const list = async (which: 'pending' | 'past'): Promise<unknown[]> =>
      (await changeIndex.list(which, keyAsker(key))).flatMap(
        (reply) => resultFor(key, { ...reply, data: undefined }) ?? [],
      );
    return {
      frozen: await isFrozen(redis),
      pending: await list('pending'),
      past: await list('past'),
    };
  });

  scope.get<ById>('/approvals/:id/diff', async (request, response) => {
    const key = requireCaller(request, 'ask', 'approve');
    const planId = request.params.id.trim().toLowerCase();
    const reply = await changeIndex.byPlan(planId);
    const card = reply?.cards?.find(({ id }) => id === planId);
    if (!reply || !card || !resultFor(key, reply)) throw new HttpError(404, NO_SUCH_REQUEST);
    const [filename, text] = [`${card.id}.txt`, `${withoutControls(planFile(card, reply))}\n`];
    if (DiffQuery.parse(request.query).format === 'json') return { filename, text };
    return response.header('content-disposition', `attachment; filename="${filename}"`).send(text);
  });

  scope.post<ById>('/approvals/:id', async (request) => {
    const key = requireCaller(request, 'ask', 'approve');
    const { decision, hash } = Body.parse(request.body);
    const decided = await decisions.decide({
      planId: request.params.id.trim().toLowerCase(),
      verdict: decision,
      decider: keyAsker(key),
      hash,
    });
    if (decided.kind === 'denied') throw new HttpError(STATUS_CODES[decided.why], decided.reason.en);
    const {
      request: { id },
      sequence,
    } = decided.seen;
    // A large plan takes minutes, so its approver gets its first progress, and with it the means to stop it.
    const hasBegun = ({ cards = [] }: Reply): boolean =>
      decision === 'approve' && cards.some((card) => card.state === 'applying' && isLarge(card));
    const isNews = (reply: Reply): boolean =>
      hasBegun(reply) || (isFinal(reply) && (decided.kind === 'settled' || reply.sequence > sequence));
    const result = await waitForResult(results, key, id, isNews);
    const isStalled = decided.kind === 'sent' && result.status === 'awaiting_approval';
    const warning = isStalled && (await decided.whyStalled().catch(() => undefined));
    return warning ? { ...result, text: `${warning}\n\n${result.text}` } : result;
  });

  for (const to of ['undo', 'resume', 'extend'] as const) {
    scope.post<ById>(`/requests/:id/${to}`, async (request) => {
      const key = requireCaller(request, 'ask', 'approve');
      // The id may be a plan id, because a card shows the id of its plan.
      const id = (await changeIndex.byPlan(request.params.id))?.request.id ?? request.params.id;
      const revisit = { id, to, ...REVISIT_BODIES[to].parse(request.body ?? {}) };
      const opened = await openOnce(context, request, revisit, async (envelope) => {
        const shown = await decisions.revisit(envelope, revisit);
        if (!shown) throw new HttpError(404, NO_SUCH_REQUEST);
        return shown;
      });
      return waitForResult(results, key, opened);
    });
  }

  scope.post<{ Params: { id: string; number: string } }>('/requests/:id/offers/:number', async (request) => {
    const key = requireCaller(request, 'ask');
    const { id, number } = request.params;
    const reply = await requireOwnReply(results, key, id);
    const opened = await openOnce(context, request, { id, number }, async (envelope) => {
      const { conversation } = isStandalone(reply.request) ? envelope : reply.request;
      const clicker = { ...envelope, conversation, timezone: reply.request.timezone };
      const shown = await takeOffer(clicker, reply, Number(number) - 1);
      if (!shown) throw new HttpError(404, NO_SUCH_OFFER);
      return shown;
    });
    return waitForResult(results, key, opened);
  });

  scope.route({
    method: ['POST', 'DELETE'],
    url: '/freeze',
    async handler(request) {
      const frozen = request.method === 'POST';
      await setFrozen(context, keySubject(requireCaller(request, 'approve')), frozen);
      return { frozen };
    },
  });
}
