import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { FROZEN_KEY } from '#libs/changes';
import { isFinal, type Reply } from '#libs/messages';
import { setFrozen } from '../freeze.ts';
import { askerOf, callerOf, HttpError, openingOf } from './caller.ts';
import { openOnce } from './idempotency.ts';
import type { Api } from './server.ts';
import { NO_SUCH_REQUEST, resultFor, settled } from './viewing.ts';

const STATUS_CODES = { unknown: 404, rights: 403, conflict: 409 };

const Body = z.strictObject({
  decision: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['approve', 'reject'])),
  /** That of the card which the caller showed to its decider, if it wants that checked. */
  hash: z.string().optional(),
});

type ById = { Params: { id: string } };

export function approvalRoutes(scope: FastifyInstance, api: Api): void {
  const { service, desk, ledger } = api;

  scope.get('/approvals', async (request) => {
    const key = callerOf(request, 'ask', 'approve');
    const list = async (which: 'pending' | 'past'): Promise<unknown[]> =>
      (await ledger.list(which, askerOf(key))).flatMap((reply) => resultFor(key, { ...reply, data: undefined }) ?? []);
    return {
      frozen: (await service.redis.exists(FROZEN_KEY)) === 1,
      pending: await list('pending'),
      past: await list('past'),
    };
  });

  scope.post<ById>('/approvals/:id', async (request) => {
    const key = callerOf(request, 'ask', 'approve');
    const { decision, hash } = Body.parse(request.body);
    const heard = await desk.decide({
      planId: request.params.id.trim().toLowerCase(),
      verdict: decision,
      decider: askerOf(key),
      hash,
    });
    if (heard.kind === 'denied') throw new HttpError(STATUS_CODES[heard.why], heard.reason.en);
    const {
      request: { id },
      sequence,
    } = heard.seen;
    const isNews = (reply: Reply): boolean => isFinal(reply) && (heard.kind === 'settled' || reply.sequence > sequence);
    const result = await settled(api, key, id, isNews);
    const isUnheard = heard.kind === 'sent' && result.status === 'awaiting_approval';
    const word = isUnheard && (await heard.whyUnheard().catch(() => undefined));
    return word ? { ...result, text: `${word}\n\n${result.text}` } : result;
  });

  for (const to of ['undo', 'resume'] as const) {
    scope.post<ById>(`/requests/:id/${to}`, async (request) => {
      const key = callerOf(request, 'ask', 'approve');
      // A person has the plan's id in front of them more often than the request's.
      const id = (await ledger.byPlan(request.params.id))?.request.id ?? request.params.id;
      const opened = await openOnce(api, request, { id, to }, async (opening) => {
        const shown = await desk.revisit(opening, { id, to });
        if (!shown) throw new HttpError(404, NO_SUCH_REQUEST);
        return shown;
      });
      return settled(api, key, opened);
    });
  }

  scope.route({
    method: ['POST', 'DELETE'],
    url: '/freeze',
    async handler(request) {
      const frozen = request.method === 'POST';
      await setFrozen(service, openingOf(callerOf(request, 'approve')), frozen);
      return { frozen };
    },
  });
}
