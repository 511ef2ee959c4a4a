import type { FastifyInstance } from 'fastify';
import { formatInstant, type Locale, type Phrase } from '#libs/base';
import type { Place } from '#libs/messages';
import { toCsv } from '#libs/replies';
import { NO_SUCH_BULLETIN, PageQuery } from '../api/bulletin-routes.ts';
import type { KeptBulletin } from '../bulletins/bulletin.ts';
import { HttpError, requireCaller } from '../http/caller.ts';
import type { HttpContext } from '../http/server.ts';
import { readerLocale } from './locale.ts';
import { replyView } from './reply-view.ts';
import type { BulletinView, InboxView, ThreadView, Tone } from './views.ts';

const TONES: Record<KeptBulletin['tone'], Tone> = { trouble: 'bad', over: 'good', news: 'neutral' };
const KINDS: Record<KeptBulletin['kind'], Phrase> = {
  watch: { en: 'Watch', ko: '감시' },
  alert: { en: 'Alert', ko: '알림' },
};

export function inboxRoutes(scope: FastifyInstance, { openInbox }: Pick<HttpContext, 'openInbox'>): void {
  scope.get('/inbox', async (request): Promise<InboxView> => {
    const locale = readerLocale(request);
    const inbox = await openInbox(requireCaller(request, 'ask'));
    const { threads, next } = await inbox.page(PageQuery.parse(request.query).before);
    return {
      next,
      threads: threads.map(({ first, replies, earlier, cursor }) => {
        const all = [first, ...replies];
        return {
          id: first.id,
          cursor,
          stamp: all.map(({ edition }) => edition).join('-'),
          // A first message that says it is over has been edited last. Otherwise the latest word on the matter counts.
          tone: TONES[first.tone === 'over' ? 'over' : (all.findLast(({ tone }) => tone !== 'news')?.tone ?? 'news')],
          headline: first.shown.answer.headline,
          about: [KINDS[first.kind], sayPlace(first.place)]
            .flatMap((part) => part?.[locale.language] ?? [])
            .join(' · '),
          at: formatInstant((replies.at(-1) ?? first).at, locale.timezone),
          replies: replies.length + earlier,
        };
      }),
    };
  });

  scope.get<{ Params: { id: string } }>('/inbox/:id', async (request): Promise<ThreadView> => {
    const thread = await (await openInbox(requireCaller(request, 'ask'))).thread(request.params.id);
    if (!thread) throw new HttpError(404, NO_SUCH_BULLETIN);
    const { first, replies, earlier } = thread;
    return { bulletins: [first, ...replies].map((each) => bulletinView(each, readerLocale(request))), earlier };
  });

  scope.get<{ Params: { id: string; table: string } }>('/inbox/:id/tables/:table', async (request) => {
    const bulletin = await (await openInbox(requireCaller(request, 'ask'))).bulletin(request.params.id);
    const table = bulletin?.shown.answer.tables?.[Number(request.params.table)];
    if (!table) throw new HttpError(404, NO_SUCH_BULLETIN);
    return { csv: toCsv([table]) };
  });
}

function bulletinView({ id, edition, at, shown, buttons }: KeptBulletin, { timezone }: Locale): BulletinView {
  // A bulletin's words give times in the zone that it was written for, so its own time is in that zone too.
  const own = shown.request.timezone;
  return {
    id,
    edition,
    at: formatInstant(at, own) + (own === timezone ? '' : ` (${own})`),
    reply: replyView(shown, undefined),
    buttons: buttons.map(({ label }) => label),
  };
}

function sayPlace(place: Place): Phrase | undefined {
  if (place.kind === 'channel') return { en: `Slack channel ${place.channel}`, ko: `Slack 채널 ${place.channel}` };
  return place.kind === 'console' && place.owner !== undefined ? { en: 'Only you', ko: '나만 보기' } : undefined;
}
