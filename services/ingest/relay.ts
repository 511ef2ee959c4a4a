import { OpsError } from '#libs/base';
import { createVerifier, HELP, isFinal, sourcesOf, stageOf, type Reply, type Turn } from '#libs/messages';
import { CONCEALED } from '#libs/privacy';
import type { Service } from '#libs/runtime';
import type { Ledger } from './ledger.ts';
import { isInChannel, isPrivate } from './privacy.ts';
import type { Results } from './results.ts';
import { standsAlone, type Outlet } from './surface.ts';

/** With back-off, about a quarter of an hour: an answer should outlast a Slack outage. */
const DELIVERY_ATTEMPTS = 32;

const TOKENS = {
  en: 'Personal data is shown as tokens here. Ask in a direct message to see the values.',
  ko: '이곳에서는 개인정보를 토큰으로 표시합니다. 값을 보려면 DM으로 질문하세요.',
};

/** Takes replies off the bus: stores each, records the outcome, and shows it where it was asked for. */
export function relayReplies(service: Service, results: Results, ledger: Ledger, slack: Outlet | undefined): void {
  const { bus, log, env } = service;
  const verify = createVerifier(service.keyring('verifying'));

  async function recordOutcome(reply: Reply): Promise<void> {
    const { request, sequence, status, route, recipe, answer, evidence } = reply;
    const ms = Date.now() - Date.parse(request.asOf);
    const { complete, notices, modelCalls, tokens } = evidence;
    const trail = service.trail(request);
    // The replica that took the question may have died with its event. The log keeps one of the two.
    if (request.asker.sources.length > 0)
      trail.add('question', { ...request.input, timezone: request.timezone }, 'asked', request.asOf);
    trail.add(
      'outcome',
      { status, route, recipe: recipe?.name, headline: answer.headline, complete, notices, modelCalls, tokens, ms },
      String(sequence),
    );
    await trail.flush('soon');
    log.info({ requestId: request.id, status, route, ms }, 'request settled');
  }

  bus.consume('replies', {
    concurrency: 256,
    attempts: DELIVERY_ATTEMPTS,
    async handle({ amends = {}, ...received }) {
      // Or another service could post in any channel, in anyone's name.
      if (!verify('request', received.request))
        throw new OpsError('Ingest did not sign the request of this reply.', { code: 'reply_unsigned' });
      const reply = withBanner(received, env.OPSGATE_BANNER);
      const { request, sequence } = reply;
      await ledger.note(reply);
      // First, so that whoever learns of an undo finds the change marked.
      const amended = new Map(request.revisits && Object.entries(amends));
      for (const [earlierId, amendments] of amended) await results.addAmendments(earlierId, amendments);
      const shown = mayReveal(reply) ? await service.concealer(request).revealAll(reply) : withTokensExplained(reply);
      const turn = standsAlone(request) ? undefined : turnOf(reply);
      const isNews = await results.store({ ...shown, request, programs: reply.programs }, turn);

      // A request that was worked on twice can end in two ways. The log must have the one that the asker has.
      const held = isNews || !isFinal(reply) ? reply : await results.read(request.id);
      const isOverruled =
        reply.status !== 'awaiting_approval' && (held?.sequence !== sequence || held.status !== reply.status);
      const changed = [...(request.origin.surface === 'slack' || reply.cards ? [request.id] : []), ...amended.keys()];
      await Promise.all([
        isFinal(reply) && !isOverruled && recordOutcome(reply),
        ...(slack ? changed : []).map((requestId) =>
          bus.publish('postings', `${requestId}:${request.id}:${sequence}`, { requestId }),
        ),
      ]);
    },
  });

  bus.consume('postings', {
    concurrency: 64,
    attempts: DELIVERY_ATTEMPTS,
    handle: async ({ requestId }) => slack?.deliver(requestId, () => results.read(requestId)),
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

/** Concealed values are shown in a direct message or to the API, and never on a card, which approvers see too. */
function mayReveal(reply: Reply): boolean {
  const { origin } = reply.request;
  return !reply.cards && origin.surface !== 'mcp' && (!isInChannel(origin) || isPrivate(reply));
}

function withTokensExplained(reply: Reply): Reply {
  const { request, answer, evidence } = reply;
  if (!isInChannel(request.origin) || !JSON.stringify(answer).match(CONCEALED)) return reply;
  return { ...reply, evidence: { ...evidence, notices: [...evidence.notices, TOKENS[request.language]] } };
}

function withBanner(reply: Reply, banner: string | undefined): Reply {
  if (banner === undefined || !isFinal(reply) || (reply.route === undefined && !reply.cards)) return reply;
  return { ...reply, evidence: { ...reply.evidence, notices: [...reply.evidence.notices, banner] } };
}

/** Neither a courtesy nor the words of someone who was turned away count as a turn. */
function turnOf(reply: Reply): Turn | undefined {
  const { request, status, route, recipe, programs } = reply;
  // An agent keeps its own context, and may have many tasks going under one key.
  if (request.origin.surface === 'mcp') return undefined;
  const courtesy = recipe?.name === HELP.name || (status === 'answered' && route === undefined);
  if (!isFinal(reply) || !('text' in request.input) || request.asker.sources.length === 0 || courtesy) return undefined;
  // A change is one turn, however many replies it gets, and no follow-up may repeat its recipe.
  const { phase, round, update } = stageOf(reply);
  if (round !== undefined) {
    const isFirstReply = round === 1 && (phase === 'refused' || (phase === 'pending' && update === 0));
    return isFirstReply && !request.revisits ? { id: request.id, text: request.input.text, sources: [] } : undefined;
  }
  // A program can hold what was read before it was written, and the next answer may be shown to the channel.
  const code = isPrivate(reply) ? undefined : programs?.at(-1);
  return { id: request.id, text: request.input.text, recipe, code, sources: sourcesOf(reply) };
}
