// Decides where a reply's cards are shown: in the asker's thread, and as copies in the approvals channel or in
// approvers' direct messages.
import type { Logger, Phrase } from '#libs/base';
import type { Policy } from '#libs/config';
import { replyDestination, sourcesUsed, type Card, type Reply } from '#libs/messages';
import { isPrivate } from '../../replies/private-replies.ts';
import type { Access } from '../access/access.ts';
import { isRefusal, SlackFailure } from '../client/api.ts';
import type { ShowCard } from './card-post.ts';
import { displayName, expandRecipients, type Directory } from '../client/directory.ts';
import type { Post, WithPost } from '../posts/posts.ts';
import type { CardContext } from '../view/card-text.ts';

const NO_APPROVERS = {
  en: 'Nobody can approve this in Slack: slack.approvers in opsgate.yaml is empty.',
  ko: 'opsgate.yaml의 slack.approvers가 비어 있어 Slack에서는 아무도 승인할 수 없습니다.',
};
const OUT_OF_SIGHT = {
  en: 'No other approver can see this direct message, and slack.approvalsChannel is not set.',
  ko: '이 DM은 다른 승인자가 볼 수 없고, slack.approvalsChannel도 설정되어 있지 않습니다.',
};

interface CardsOptions {
  policy: Policy['slack'];
  access: Pick<Access, 'isGrantedTo'>;
  directory: Directory;
  withPost: WithPost;
  showCard: ShowCard;
  log: Logger;
}

/**
 * Shows each card of a reply where the change was requested, and copies it for the approvers. The first card goes in
 * `post`.
 */
export type ShowCards = (post: Post, reply: Reply, cards: Card[]) => Promise<void>;

export function createCards({ policy, access, directory, withPost, showCard, log }: CardsOptions): ShowCards {
  const { approvers, approvalsChannel } = policy;

  /** The approvers to mention on a card in a channel: the others, while it waits for a second person. */
  function awaited({ state, needsSecondPerson, person }: Card): string[] {
    return state === 'pending' && needsSecondPerson ? approvers.filter((id) => id.toLowerCase() !== person) : [];
  }

  async function toCardContext(reply: Reply, card: Card): Promise<CardContext> {
    const actors = [card.requester, card.decidedBy, card.stopped?.by].filter((actor) => actor !== undefined);
    const names = new Map(
      await Promise.all(actors.map(async (actor) => [actor, await displayName(directory, actor)] as const)),
    );
    const obstacles = approvers.length === 0 ? [NO_APPROVERS] : [];
    return { reply, card, obstacles, nameOf: (actor) => names.get(actor) ?? actor };
  }

  /** Sends the card to the approvers by direct message. An unreachable approver does not keep it from the others. */
  async function showToApprovers(context: CardContext): Promise<void> {
    const { id, asker } = context.reply.request;
    const others = (await expandRecipients(approvers, directory)).filter((member) => `slack:${member}` !== asker.id);
    const sent = await Promise.allSettled(
      others.map((channel) => withPost(copyId(id, channel, context), (post) => showCard(post, { channel }, context))),
    );
    const failures = sent.flatMap((each): unknown[] => (each.status === 'rejected' ? [each.reason] : []));
    const failure = failures.length === others.length ? failures[0] : failures.find((each) => !isRefusal(each));
    if (failure) throw failure;
  }

  async function showCopies(reply: Reply, channel: string, contexts: CardContext[]): Promise<void> {
    const isKept = isKeptFrom(access, channel, reply);
    if (!isKept && (await directory.channel(channel)).isSharedExternally)
      throw new SlackFailure('channel_is_shared', {});
    for (const context of contexts.filter(({ card }) => card.steps.some(({ state }) => state !== 'in_place'))) {
      await withPost(copyId(reply.request.id, channel, context), (post) => {
        if (!isKept) return showCard(post, { channel }, { ...context, mentions: awaited(context.card) });
        if (post.shown === undefined) return showToApprovers(context);
        // The program read the private source after this card was copied to the channel. The copy is kept up to date,
        // but without the notices, which could reveal something about that source.
        return showCard(post, { channel }, { ...context, reply: withoutNotices(reply) });
      });
    }
  }

  return async (firstPost, reply, cards) => {
    const { id } = reply.request;
    const destination = replyDestination(reply.request);
    const thread = destination.kind === 'thread' ? destination : undefined;
    const contexts = await Promise.all(cards.map((card) => toCardContext(reply, card)));

    // A failure in the approvals channel must not keep the card from the asker's thread, nor the other way round.
    let copyFailure: SlackFailure | undefined;
    if (approvalsChannel !== undefined && thread?.channel !== approvalsChannel) {
      await showCopies(reply, approvalsChannel, contexts).catch((err: unknown) => {
        if (!(err instanceof SlackFailure)) throw err;
        log.warn({ err, requestId: id }, 'a card was not copied to the approvals channel');
        copyFailure = err;
      });
    }

    if (thread) {
      const isOutOfSight = approvalsChannel === undefined && !thread.isShared;
      const obstacles = [...(isOutOfSight ? [OUT_OF_SIGHT] : []), ...(copyFailure ? [notCopied(copyFailure)] : [])];
      for (const [index, context] of contexts.entries()) {
        const mentions = thread.isShared ? awaited(context.card) : [];
        const show = (post: Post): Promise<void> =>
          showCard(post, thread, { ...context, mentions, obstacles: [...context.obstacles, ...obstacles] });
        await (index === 0 ? show(firstPost) : withPost(`${firstPost.id}:round:${index + 1}`, show));
      }
    }
    if (copyFailure?.retryable) throw copyFailure;
  };
}

/** Whether the reply goes to a direct message, and draws on a source that this channel is not granted. */
export function isKeptFrom(access: Pick<Access, 'isGrantedTo'>, channel: string, reply: Reply): boolean {
  const { kind, isShared } = replyDestination(reply.request);
  if (kind !== 'thread' || (isShared && !isPrivate(reply))) return false;
  const sources = [...sourcesUsed(reply), ...(reply.evidence.personalSources ?? [])];
  return sources.some((source) => !access.isGrantedTo(channel, source));
}

function notCopied({ reason }: SlackFailure): Phrase {
  return {
    en: `This card could not be copied to the approvals channel (${reason}), so approvers may not see it.`,
    ko: `이 카드를 승인 채널에 복사하지 못해(${reason}) 승인자가 보지 못할 수 있습니다.`,
  };
}

const copyId = (requestId: string, channel: string, { card }: CardContext): string =>
  `${requestId}:copy:${channel}:${card.id}`;

const withoutNotices = (reply: Reply): Reply => ({ ...reply, evidence: { ...reply.evidence, notices: [] } });
