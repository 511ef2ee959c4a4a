import { OpsError } from '#libs/base';
import {
  createVerifier,
  HELP,
  isFinal,
  isUnattended,
  replyDestination,
  sourcesUsed,
  decodeStage,
  whoAsked,
  type Payload,
  type Reply,
  type Turn,
} from '#libs/messages';
import { CONCEALED } from '#libs/privacy';
import type { Service } from '#libs/runtime';
import type { ChangeIndex } from '../results/change-index.ts';
import { isStandalone, wasTurnedAway } from '../results/request-markers.ts';
import type { Results } from '../results/results.ts';
import { isInChannel, isPrivate } from './private-replies.ts';

/** With back-off, these attempts take about a quarter of an hour, so that an answer survives a Slack outage. */
export const DELIVERY_ATTEMPTS = 32;

const TOKENS_NOTICE = {
  en: 'Personal data is shown as tokens here. Ask in a direct message to see the values.',
  ko: '이곳에서는 개인정보를 토큰으로 표시합니다. 값을 보려면 DM으로 질문하세요.',
};

/**
 * Sends replies to an interface that does not poll, such as Slack. A method may be called again for the same message.
 */
export interface ReplyPoster {
  /** Shows the request's latest reply, which it gets by calling `latest`. If it throws, the delivery is retried. */
  deliver(requestId: string, latest: () => Promise<Reply | undefined>): Promise<void>;
  announce(announcement: Payload<'announcements'>): Promise<void>;
  notify(notice: Payload<'notices'>): Promise<void>;
  stop(): Promise<void>;
}

interface RelayOptions extends Pick<Service, 'bus' | 'log' | 'env' | 'now' | 'keyring' | 'concealer' | 'trail'> {
  results: Pick<Results, 'store' | 'read' | 'addAmendments'>;
  changeIndex: Pick<ChangeIndex, 'record'>;
  /** Takes the final reply of a request that nobody waits for. */
  handOver: (reply: Reply) => Promise<void>;
}

/** Takes replies off the bus: stores each, records the outcome, and shows it where it was asked for. */
export function relayReplies(options: RelayOptions, slack: ReplyPoster | undefined): void {
  const { bus, log, env, now, keyring, concealer, results, changeIndex, handOver } = options;
  const verify = createVerifier(keyring('verifying'));

  async function recordOutcome(reply: Reply): Promise<void> {
    const { request, sequence, status, route, recipe, form, answer, evidence } = reply;
    const ms = now() - Date.parse(request.asOf);
    const { complete, notices, modelCalls, tokens } = evidence;
    const trail = options.trail(request);
    // The question is recorded again, in case the replica that received it died before recording it. The audit log
    // drops the duplicate.
    if (!wasTurnedAway(request))
      trail.add('question', { ...request.input, timezone: request.timezone }, 'asked', request.asOf);
    trail.add(
      'outcome',
      {
        status,
        route,
        recipe: recipe?.name,
        form,
        headline: answer.headline,
        complete,
        notices,
        modelCalls,
        tokens,
        ms,
      },
      String(sequence),
    );
    await trail.flush('soon');
    log.info({ requestId: request.id, status, route, ms }, 'request settled');
  }

  bus.consume('replies', {
    concurrency: 256,
    attempts: DELIVERY_ATTEMPTS,
    async handle({ amends = {}, ...received }) {
      // Without this check, another service could post in any channel, in anyone's name.
      if (!verify('request', received.request))
        throw new OpsError('Ingest did not sign the request of this reply.', { code: 'reply_unsigned' });
      const reply = withBanner(received, env.OPSGATE_BANNER);
      const { request, sequence } = reply;
      await changeIndex.record(reply);
      // An amendment records what this request did to an earlier request's cards. Amendments are stored first, so that
      // anyone who sees an undo finish also sees the original change marked as undone.
      const amended = new Map(request.revisits && Object.entries(amends));
      for (const [earlierId, amendments] of amended) await results.addAmendments(earlierId, amendments);
      const shown = mayReveal(reply) ? await concealer(request).revealAll(reply) : withTokensExplained(reply);
      const turn = isStandalone(request) || isUnattended(request) ? undefined : toTurn(reply);
      const isStored = await results.store({ ...shown, request, programs: reply.programs }, turn);

      // A redelivered request can end twice, with different outcomes. The audit log must record the outcome that the
      // asker was given.
      const held = isStored || !isFinal(reply) ? reply : await results.read(request.id);
      const isOverruled =
        reply.status !== 'awaiting_approval' && (held?.sequence !== sequence || held.status !== reply.status);
      // A card goes to Slack even if it was requested elsewhere, because Slack's approvals channel gets a copy.
      const isPosted = replyDestination(request).kind === 'thread' || reply.cards !== undefined;
      const changed = [...(isPosted ? [request.id] : []), ...amended.keys()];
      await Promise.all([
        isFinal(reply) && !isOverruled && recordOutcome(reply),
        ...(slack ? changed : []).map((requestId) =>
          bus.publish('postings', `${requestId}:${request.id}:${sequence}`, { requestId }),
        ),
      ]);
      // The stored reply is handed over, since it is the one that counts and shows what its place may see.
      const stored = isUnattended(request) && isFinal(reply) && !isOverruled && (await results.read(request.id));
      if (stored) await handOver(stored);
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

/**
 * Personal data is revealed only where the asker is the sole reader: in a direct message, or to an API key. It is never
 * revealed to an agent. Nor is it revealed on a card, because approvers see cards too.
 */
function mayReveal(reply: Reply): boolean {
  const { request } = reply;
  return !reply.cards && whoAsked(request).kind !== 'agent' && (!isInChannel(request) || isPrivate(reply));
}

function withTokensExplained(reply: Reply): Reply {
  const { request, answer, evidence } = reply;
  if (!isInChannel(request) || !JSON.stringify(answer).match(CONCEALED)) return reply;
  const notices = [...new Set([...evidence.notices, TOKENS_NOTICE[request.language]])];
  return { ...reply, evidence: { ...evidence, notices } };
}

function withBanner(reply: Reply, banner: string | undefined): Reply {
  if (banner === undefined || !isFinal(reply) || (reply.route === undefined && !reply.cards)) return reply;
  return { ...reply, evidence: { ...reply.evidence, notices: [...reply.evidence.notices, banner] } };
}

/**
 * Makes the turn (an entry in the conversation's history) that a follow-up question can refer to. Help, answers to
 * commands and messages that ingest refused do not become turns.
 */
function toTurn(reply: Reply): Turn | undefined {
  const { request, status, route, recipe, form, rows, choices, programs } = reply;
  // An agent keeps its own context, and may have many tasks going under one key.
  if (whoAsked(request).kind === 'agent') return undefined;
  const isSmallTalk = recipe?.name === HELP.name || (status === 'answered' && route === undefined);
  if (!isFinal(reply) || !('text' in request.input) || wasTurnedAway(request) || isSmallTalk) return undefined;
  // A change is one turn, however many replies it gets, and no follow-up may repeat its recipe.
  const { phase, round, update } = decodeStage(reply);
  if (round !== undefined) {
    const isFirstReply = round === 1 && (phase === 'refused' || (phase === 'pending' && update === 0));
    return isFirstReply && !request.revisits ? { id: request.id, text: request.input.text, sources: [] } : undefined;
  }
  // What can hold a private answer's data is dropped, because the follow-up may be shown to the channel.
  const shown = isPrivate(reply) ? {} : { code: programs?.at(-1), rows, offered: choices?.[0]?.form };
  return { id: request.id, text: request.input.text, recipe, form, ...shown, sources: sourcesUsed(reply) };
}
