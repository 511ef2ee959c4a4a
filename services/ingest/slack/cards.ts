import type { Logger, Phrase } from '#libs/base';
import type { Policy } from '#libs/config';
import { sourcesOf, type Card, type Reply } from '#libs/messages';
import { isDirectChannel } from '../privacy.ts';
import type { Access } from './access.ts';
import { isRefusal, SlackFailure } from './api.ts';
import type { ShowCard } from './card-post.ts';
import type { Directory } from './directory.ts';
import type { Post, WithPost } from './posts.ts';
import { recipientsOf } from './recipients.ts';
import type { Scene } from './view/index.ts';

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

/** Shows each card of a reply where it was asked for, the first in `post`, and copies it for the approvers. */
export type ShowCards = (post: Post, reply: Reply, cards: Card[]) => Promise<void>;

export function createCards({ policy, access, directory, withPost, showCard, log }: CardsOptions): ShowCards {
  const { approvers, approvalsChannel } = policy;

  /** Anyone can take any name, so the id goes with it. */
  async function nameOf(actor: string): Promise<string> {
    if (!actor.startsWith('slack:')) return actor;
    const id = actor.slice('slack:'.length);
    const person = await directory.person(id).catch(() => undefined);
    return person?.name ? `${person.name} (${id})` : id;
  }

  async function sceneOf(reply: Reply, card: Card): Promise<Scene> {
    const [requester, decider] = await Promise.all([nameOf(card.requester), nameOf(card.decidedBy ?? '')]);
    const obstacles = approvers.length === 0 ? [NO_APPROVERS] : [];
    return { reply, card, obstacles, nameOf: (actor) => (actor === card.requester ? requester : decider) };
  }

  /** Whether the reply is for its asker alone, and draws on a source that this channel may not read. */
  function isKeptFrom(channel: string, reply: Reply): boolean {
    const { origin } = reply.request;
    if (origin.surface !== 'slack' || !isDirectChannel(origin.channel)) return false;
    const sources = [...sourcesOf(reply), ...(reply.evidence.personalSources ?? [])];
    return sources.some((source) => !access.isGrantedTo(channel, source));
  }

  /** One approver who cannot be reached must not keep the card from the others. */
  async function showToApprovers(scene: Scene): Promise<void> {
    const { id, asker } = scene.reply.request;
    const others = (await recipientsOf(approvers, directory)).filter((member) => `slack:${member}` !== asker.id);
    const sent = await Promise.allSettled(
      others.map((channel) => withPost(copyId(id, channel, scene), (post) => showCard(post, { channel }, scene))),
    );
    const failures = sent.flatMap((each): unknown[] => (each.status === 'rejected' ? [each.reason] : []));
    const failure = failures.length === others.length ? failures[0] : failures.find((each) => !isRefusal(each));
    if (failure) throw failure;
  }

  async function showCopies(reply: Reply, channel: string, scenes: Scene[]): Promise<void> {
    const isPrivate = isKeptFrom(channel, reply);
    if (!isPrivate && (await directory.channel(channel)).isSharedExternally)
      throw new SlackFailure('channel_is_shared', {});
    for (const scene of scenes.filter(({ card }) => card.steps.some(({ state }) => state !== 'in_place'))) {
      await withPost(copyId(reply.request.id, channel, scene), (post) => {
        if (!isPrivate) return showCard(post, { channel }, scene);
        if (post.shown === undefined) return showToApprovers(scene);
        // The program read the source after this card was copied. The copy is kept true, and tells nothing of that.
        return showCard(post, { channel }, { ...scene, reply: withoutNotices(reply) });
      });
    }
  }

  return async (firstPost, reply, cards) => {
    const { id, origin } = reply.request;
    const scenes = await Promise.all(cards.map((card) => sceneOf(reply, card)));

    // Trouble in either place must not keep the card from the other.
    let copyFailure: SlackFailure | undefined;
    if (approvalsChannel !== undefined && (origin.surface !== 'slack' || origin.channel !== approvalsChannel)) {
      await showCopies(reply, approvalsChannel, scenes).catch((err: unknown) => {
        if (!(err instanceof SlackFailure)) throw err;
        log.warn({ err, requestId: id }, 'a card was not copied to the approvals channel');
        copyFailure = err;
      });
    }

    if (origin.surface === 'slack') {
      const isOutOfSight = approvalsChannel === undefined && isDirectChannel(origin.channel);
      const obstacles = [...(isOutOfSight ? [OUT_OF_SIGHT] : []), ...(copyFailure ? [notCopied(copyFailure)] : [])];
      for (const [index, scene] of scenes.entries()) {
        const show = (post: Post): Promise<void> =>
          showCard(post, origin, { ...scene, obstacles: [...scene.obstacles, ...obstacles] });
        await (index === 0 ? show(firstPost) : withPost(`${firstPost.id}:round:${index + 1}`, show));
      }
    }
    if (copyFailure?.retryable) throw copyFailure;
  };
}

function notCopied({ reason }: SlackFailure): Phrase {
  return {
    en: `This card could not be copied to the approvals channel (${reason}), so approvers may not see it.`,
    ko: `이 카드를 승인 채널에 복사하지 못해(${reason}) 승인자가 보지 못할 수 있습니다.`,
  };
}

const copyId = (requestId: string, channel: string, { card }: Scene): string =>
  `${requestId}:copy:${channel}:${card.id}`;

const withoutNotices = (reply: Reply): Reply => ({ ...reply, evidence: { ...reply.evidence, notices: [] } });
