import { HELP, isFinal, type Reply, type Turn } from '#libs/messages';
import type { Service } from '#libs/service';
import type { Results } from './results.ts';
import type { Outlet } from './surface.ts';

/** With back-off, about a quarter of an hour: an answer should outlast a Slack outage. */
const DELIVERY_ATTEMPTS = 32;

/** Takes replies off the bus: stores each, records the outcome, and shows it where it was asked for. */
export function relayReplies(service: Service, results: Results, slack: Outlet | undefined): void {
  const { bus, log, env } = service;

  async function recordOutcome({ request, sequence, status, route, recipe, answer, evidence }: Reply): Promise<void> {
    const ms = Date.now() - Date.parse(request.asOf);
    const { complete, notices, modelCalls, tokens } = evidence;
    const trail = service.trail(request);
    trail.add(
      'outcome',
      { status, route, recipe: recipe?.name, headline: answer.headline, complete, notices, modelCalls, tokens, ms },
      String(sequence),
    );
    await trail.flush();
    log.info({ requestId: request.id, status, route, ms }, 'request settled');
  }

  bus.consume('replies', {
    concurrency: 64,
    attempts: DELIVERY_ATTEMPTS,
    async handle(received) {
      const reply = withBanner(received, env.OPSGATE_BANNER);
      const { id, origin } = reply.request;
      await results.store(reply, turnOf(reply));
      await Promise.all([
        isFinal(reply) && recordOutcome(reply),
        origin.surface === 'slack' && slack?.deliver(id, () => results.read(id)),
      ]);
    },
  });

  bus.consume('announcements', {
    concurrency: 1,
    attempts: DELIVERY_ATTEMPTS,
    async handle(announcement) {
      log.warn({ announcementId: announcement.id }, 'announcement');
      await slack?.announce(announcement);
    },
  });
}

function withBanner(reply: Reply, banner: string | undefined): Reply {
  if (banner === undefined || !isFinal(reply) || reply.route === undefined) return reply;
  return { ...reply, evidence: { ...reply.evidence, notices: [...reply.evidence.notices, banner] } };
}

/** Neither a courtesy nor the words of someone who was turned away count as a turn. */
function turnOf(reply: Reply): Turn | undefined {
  const { request, status, route, recipe, code } = reply;
  const courtesy = recipe?.name === HELP.name || (status === 'answered' && route === undefined);
  if (!isFinal(reply) || !('text' in request.input) || request.asker.sources.length === 0 || courtesy) return undefined;
  return { text: request.input.text, recipe, code };
}
