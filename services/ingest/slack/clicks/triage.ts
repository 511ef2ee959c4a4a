// A triage in Slack is one message that shows one item at a time, with Keep and Close buttons. A click only marks the
// item. At the end, one request asks to close the marked items, and needs approval like any change. The source that the
// items come from supplies the wording.
import type { Redis } from 'ioredis';
import { z } from 'zod';
import type { Phrase } from '#libs/base';
import { replyDestination, type Reply, type Triage } from '#libs/messages';
import type { Catalog, TriageWording } from '#libs/sources/kit';
import type { Clicker } from '../../decisions/revisits.ts';
import { withheldSources } from '../../replies/private-replies.ts';
import type { Intake } from '../../requests/intake.ts';
import type { WithPost } from '../posts/posts.ts';
import { RETENTION_SECONDS } from '../questions/threads.ts';
import type { Mark } from '../view/buttons.ts';
import { markedToClose, triageCard, type TriageState } from '../view/triage.ts';
import type { ClickResult } from './handlers.ts';

const Stored = z.object({ version: z.literal(1), marks: z.array(z.enum(['keep', 'close'])), isFinished: z.boolean() });
const UNTOUCHED: TriageState = { marks: [], isFinished: false };

const MOVED_ON = {
  en: 'The triage had already moved on from that card, so your click changed nothing.',
  ko: '트리아지가 이미 그 카드를 지나가서 이번 클릭으로 바뀐 것은 없습니다.',
};

export interface Triages {
  show: (reply: Reply) => Promise<void>;
  mark: (reply: Reply, mark: Mark, clicker: Clicker) => Promise<ClickResult>;
}

interface TriageOptions {
  withPost: WithPost;
  intake: Pick<Intake, 'submit'>;
  redis: Redis;
  catalogs: Pick<Catalog, 'recipes' | 'conversation'>[];
}

type Step = (state: TriageState, triage: Triage, wording: TriageWording) => Promise<TriageState>;

export function createTriages({ withPost, intake, redis, catalogs }: TriageOptions): Triages {
  /**
   * Stores and shows the next state, which `step` computes. The message is locked meanwhile, so clicks are handled one
   * at a time.
   */
  async function advance(reply: Reply, step: Step): Promise<void> {
    const { triage, request, recipe } = reply;
    const thread = replyDestination(request);
    const source = catalogs.find(({ recipes }) => recipes.some(({ name }) => name === recipe?.name));
    const wording = source?.conversation?.triage;
    if (!triage?.issues.length || !wording || thread.kind !== 'thread') return;
    const key = `slack:triage:${request.id}`;
    await withPost(`${request.id}:triage`, async (post) => {
      const stored = await redis.get(key);
      const state = await step(stored === null ? UNTOUCHED : Stored.parse(JSON.parse(stored)), triage, wording);
      await redis.set(key, JSON.stringify({ ...state, version: 1 }), 'EX', RETENTION_SECONDS);
      await post.show(thread, triageCard(reply, triage, state, wording));
    });
  }

  return {
    show: (reply) => advance(reply, async (state) => state),

    async mark(reply, { to, at }, clicker) {
      const withheld = withheldSources(clicker.asker, reply)[0];
      if (withheld !== undefined) return { kind: 'refused', reason: notGranted(withheld) };

      let result: ClickResult = { kind: 'submitted' };
      await advance(reply, async (state, triage, wording) => {
        if (state.isFinished || state.marks.length !== at) {
          result = { kind: 'told', answer: { headline: MOVED_ON[reply.request.language] } };
          return state;
        }
        const next = afterClick(state, to, triage.issues.length);
        const closing = markedToClose(triage, next);
        if (next.isFinished && closing.length > 0) {
          // The command is submitted as if the clicker had typed it. Its id comes from the triage, so it runs only
          // once.
          const text = wording.closeCommand(triage, closing)[reply.request.language];
          await intake.submit({ ...clicker, id: `${reply.request.id}-closes`, input: { text } });
        }
        return next;
      });
      return result;
    },
  };
}

function afterClick({ marks }: TriageState, to: Mark['to'], total: number): TriageState {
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
