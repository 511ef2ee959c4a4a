import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { toResult } from '#libs/replies';
import type { KeptBulletin } from '../bulletins/bulletin.ts';
import { BULLETIN_DAYS } from '../bulletins/store.ts';
import { HttpError, keySubject, requireCaller } from '../http/caller.ts';
import { openOnce, type OpenOnceContext } from '../http/idempotency.ts';
import type { HttpContext } from '../http/server.ts';
import { waitForResult } from '../http/visibility.ts';

export const NO_SUCH_BULLETIN = `This key has no such bulletin. Bulletins are kept for ${BULLETIN_DAYS} days.`;
const NO_SUCH_OFFER = 'That bulletin has no such offer. Offers are numbered from 1.';
const EDITED = 'That bulletin has been edited since. Read it again.';

export const PageQuery = z.object({ before: z.coerce.number().int().optional() });
/** If `edition` is given, the click counts only for that edition. */
const Click = z.strictObject({ edition: z.int().optional() });

type Numbered = { Params: { id: string; number: string } };

export function bulletinRoutes(
  scope: FastifyInstance,
  context: OpenOnceContext & Pick<HttpContext, 'openInbox' | 'bulletins' | 'takeOffer'>,
): void {
  const { openInbox, bulletins, takeOffer, results, now } = context;

  async function clicked(request: FastifyRequest<Numbered>): Promise<KeptBulletin> {
    const bulletin = await (await openInbox(requireCaller(request, 'ask'))).bulletin(request.params.id);
    if (!bulletin) throw new HttpError(404, NO_SUCH_BULLETIN);
    const { edition = bulletin.edition } = Click.parse(request.body ?? {});
    if (edition !== bulletin.edition) throw new HttpError(409, EDITED);
    return bulletin;
  }

  scope.get('/bulletins', async (request) => {
    const inbox = await openInbox(requireCaller(request, 'ask'));
    const { threads, next = null } = await inbox.page(PageQuery.parse(request.query).before);
    return {
      bulletins: threads.map(({ first, replies, earlier }) => ({
        ...toJson(first),
        replies: replies.map(toJson),
        earlier,
      })),
      next,
    };
  });

  scope.post<Numbered>('/bulletins/:id/offers/:number', async (request) => {
    const { shown } = await clicked(request);
    const opened = await openOnce(context, request, { ...request.params }, async (envelope) => {
      const clicker = { ...envelope, timezone: shown.request.timezone };
      const id = await takeOffer(clicker, shown, Number(request.params.number) - 1);
      if (!id) throw new HttpError(404, NO_SUCH_OFFER);
      return id;
    });
    return waitForResult(results, requireCaller(request), opened);
  });

  scope.post<Numbered>('/bulletins/:id/buttons/:number', async (request) => {
    const bulletin = await clicked(request);
    const { language, timezone } = bulletin.shown.request;
    const clicker = { ...keySubject(requireCaller(request)), asOf: new Date(now()).toISOString(), language, timezone };
    const button = { edition: bulletin.edition, at: Number(request.params.number) - 1 };
    return { text: (await bulletins.press(clicker, bulletin, button))[language] };
  });
}

function toJson({ id, edition, kind, tone, at, place, sources, shown, buttons }: KeptBulletin): object {
  const { text, form, choices, offers, evidence } = toResult(shown);
  const content = { headline: shown.answer.headline, text, form, choices, offers, evidence };
  const numbered = buttons.map(({ label }, index) => ({ number: index + 1, label }));
  return { id, edition, kind, tone, at, place, sources, ...content, buttons: numbered };
}
