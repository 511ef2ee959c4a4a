import type { Redis } from 'ioredis';
import { z } from 'zod';
import type { Phrase } from '#libs/base';
import { isGranted, sourcesOf, type Reply, type Triage } from '#libs/messages';
import { closingWords } from '../commands/index.ts';
import type { Clicker, Intake } from '../surface.ts';
import type { Mark } from './buttons.ts';
import type { Outcome } from './choices.ts';
import type { WithPost } from './posts.ts';
import { RETENTION_SECONDS } from './retention.ts';
import { triageCard, type Standing } from './view/index.ts';

const Stored = z.object({ version: z.literal(1), marks: z.array(z.enum(['keep', 'close'])), isFinished: z.boolean() });
const UNTOUCHED: Standing = { marks: [], isFinished: false };

const MOVED_ON = {
  en: 'The triage had already moved on from that card, so your click changed nothing.',
  ko: '트리아지가 이미 그 카드를 지나가서 이번 클릭으로 바뀐 것은 없습니다.',
};

/** A triage in Slack: one message that shows an issue at a time. A mark changes nothing until the walk is finished. */
export interface Walks {
  show(reply: Reply): Promise<void>;
  mark(reply: Reply, mark: Mark, clicker: Clicker): Promise<Outcome>;
}

export function createWalks(withPost: WithPost, intake: Pick<Intake, 'submit'>, redis: Redis): Walks {
  /** Under the message's lease, so that clicks count one at a time. `step` gives the standing to keep and show. */
  async function advance(reply: Reply, step: (standing: Standing, triage: Triage) => Promise<Standing>): Promise<void> {
    const { triage, request } = reply;
    const { origin } = request;
    if (!triage?.issues.length || origin.surface !== 'slack') return;
    const key = `slack:triage:${request.id}`;
    await withPost(`${request.id}:triage`, async (post) => {
      const stored = await redis.get(key);
      const standing = await step(stored === null ? UNTOUCHED : Stored.parse(JSON.parse(stored)), triage);
      await redis.set(key, JSON.stringify({ ...standing, version: 1 }), 'EX', RETENTION_SECONDS);
      await post.show(origin, triageCard(reply, triage, standing));
    });
  }

  /** As if the clicker had typed it. The id is the triage's own, so it is asked once. */
  async function requestCloses(
    { request }: Reply,
    { repository, issues }: Triage,
    { marks }: Standing,
    clicker: Clicker,
  ): Promise<void> {
    const numbers = issues.filter((_, index) => marks[index] === 'close').map(({ number }) => number);
    if (numbers.length === 0) return;
    const text = closingWords(repository, numbers, request.language);
    await intake.submit({ ...clicker, id: `${request.id}-closes`, input: { text } });
  }

  return {
    show: (reply) => advance(reply, async (standing) => standing),

    async mark(reply, { to, at }, clicker) {
      const withheld = sourcesOf(reply).find((source) => !isGranted(clicker.asker, source));
      if (withheld !== undefined) return { kind: 'refused', reason: notGranted(withheld) };

      let outcome: Outcome = { kind: 'handed_in' };
      await advance(reply, async (standing, triage) => {
        if (standing.isFinished || standing.marks.length !== at) {
          outcome = { kind: 'told', answer: { headline: MOVED_ON[reply.request.language] } };
          return standing;
        }
        const next = after(standing, to, triage.issues.length);
        if (next.isFinished) await requestCloses(reply, triage, next, clicker);
        return next;
      });
      return outcome;
    },
  };
}

function after({ marks }: Standing, to: Mark['to'], total: number): Standing {
  if (to === 'finish') return { marks, isFinished: true };
  if (to === 'back') return { marks: marks.slice(0, -1), isFinished: false };
  return { marks: [...marks, to], isFinished: marks.length + 1 === total };
}

function notGranted(source: string): Phrase {
  return {
    en: `You are not granted ${source} here, so you cannot take part in this triage. An admin can add you under grants in opsgate.yaml.`,
    ko: `${source} 권한이 없어 이 트리아지에 참여할 수 없습니다. 관리자에게 opsgate.yaml의 grants에 추가를 요청해 주세요.`,
  };
}
