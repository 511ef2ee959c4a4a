import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { isFinal, type Reply } from '#libs/messages';
import { isFrozen, setFrozen } from '../decisions/freeze.ts';
import { keyAsker, requireCaller, HttpError, keySubject } from '../http/caller.ts';
import { openOnce, type OpenOnceContext } from '../http/idempotency.ts';
import type { HttpContext } from '../http/server.ts';
import { NO_SUCH_REQUEST, resultFor, waitForResult } from '../http/visibility.ts';

const STATUS_CODES = { unknown: 404, rights: 403, conflict: 409 };

const Body = z.strictObject({
  decision: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['approve', 'reject'])),
  /** The hash of the card that the decider was shown. If given, the decision counts only for that card. */
  hash: z.string().optional(),
});

type ById = { Params: { id: string } };

export function approvalRoutes(
  scope: FastifyInstance,
  context: OpenOnceContext & Pick<HttpContext, 'policy' | 'trail' | 'decisions' | 'changeIndex'>,
): void {
  const { redis, results, decisions, changeIndex } = context;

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
    const isNews = (reply: Reply): boolean =>
      isFinal(reply) && (decided.kind === 'settled' || reply.sequence > sequence);
    const result = await waitForResult(results, key, id, isNews);
    const isStalled = decided.kind === 'sent' && result.status === 'awaiting_approval';
    const warning = isStalled && (await decided.whyStalled().catch(() => undefined));
    return warning ? { ...result, text: `${warning}\n\n${result.text}` } : result;
  });

  for (const to of ['undo', 'resume'] as const) {
    scope.post<ById>(`/requests/:id/${to}`, async (request) => {
      const key = requireCaller(request, 'ask', 'approve');
      // The id may be a plan id, because a card shows the id of its plan.
      const id = (await changeIndex.byPlan(request.params.id))?.request.id ?? request.params.id;
      const opened = await openOnce(context, request, { id, to }, async (envelope) => {
        const shown = await decisions.revisit(envelope, { id, to });
        if (!shown) throw new HttpError(404, NO_SUCH_REQUEST);
        return shown;
      });
      return waitForResult(results, key, opened);
    });
  }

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
