import type { Redis } from 'ioredis';
import type { Phrase } from '#libs/base';
import type { Intake, Submission } from '../surface.ts';
import { askerOf, type Access } from './access.ts';
import { SlackFailure } from './api.ts';
import type { Self } from './directory.ts';
import { postOnce, type WithPost } from './posts.ts';
import { RETENTION_SECONDS } from './retention.ts';
import { threadConversation, type Threads } from './threads.ts';
import { FILE_ALONE } from './unread-files.ts';
import { readUtterance, type Utterance } from './utterance.ts';
import { noteContent } from './view/index.ts';

/** Slack redelivers an unacknowledged event three times. */
const LAST_RETRY = 3;

interface ListenerOptions {
  self: Self;
  access: Access;
  threads: Threads;
  intake: Intake;
  withPost: WithPost;
  redis: Redis;
  now: () => Date;
}

/** Resolves once an event is ignored or durably handed in. Throws to have Slack deliver it again. */
export type Listener = (body: unknown, retry: number) => Promise<void>;

export function createListener({ self, access, threads, intake, withPost, redis, now }: ListenerOptions): Listener {
  function submissionOf(utterance: Utterance, hasFiles = false): Submission {
    const { id, user, channel, threadTs, text } = utterance;
    return {
      id,
      asOf: now().toISOString(),
      asker: askerOf(user),
      origin: { surface: 'slack', team: self.team, channel, threadTs, ...(hasFiles && { hasFiles }) },
      conversation: threadConversation(self, utterance),
      input: { text: text || 'help' },
    };
  }

  /** False when the utterance was not meant for us. */
  async function handIn(utterance: Utterance, retry: number): Promise<boolean> {
    const submission = submissionOf(utterance);
    try {
      if (!(await threads.isForUs(utterance))) return false;
      const admission = await access.toAsk(utterance);
      if (admission.kind === 'denied') {
        await intake.deny(submission, admission.reason);
      } else if (utterance.hasFiles && utterance.text === '') {
        // With no words, nothing tells the language.
        await postOnce(withPost, utterance.id, utterance, noteContent(`${FILE_ALONE.en}\n${FILE_ALONE.ko}`));
      } else {
        const { asker, timezone } = admission;
        const { isUnderFile, ...joined } = await threads.join(utterance);
        await intake.submit({
          ...submissionOf(utterance, utterance.hasFiles || isUnderFile),
          ...joined,
          asker,
          timezone,
        });
      }
    } catch (error) {
      if (!(error instanceof SlackFailure) || (error.retryable && retry < LAST_RETRY)) throw error;
      if (utterance.isThroughApp) return false;
      await intake.deny(submission, unverified(error.reason));
    }
    return true;
  }

  async function takeOnce(utterance: Utterance, retry: number): Promise<void> {
    // Copies that reach two replicas together are merged on the bus, by their id. This stops one that comes days later.
    const takenKey = `slack:taken:${utterance.id}`;
    if ((await redis.exists(takenKey)) || !(await handIn(utterance, retry))) return;
    // Slack need not wait for the mark: for a day, the stored result stops a copy too.
    redis.set(takenKey, 1, 'EX', RETENTION_SECONDS).catch(() => undefined);
  }

  /** A mention comes as two events at once. */
  const inHand = new Map<string, Promise<void>>();

  return async (body, retry) => {
    const utterance = readUtterance(body, self);
    if (utterance === undefined) return;
    const copy = `${utterance.id}:${utterance.mentions}`;
    const taking = inHand.get(copy) ?? takeOnce(utterance, retry).finally(() => inHand.delete(copy));
    inHand.set(copy, taking);
    await taking;
  };
}

function unverified(reason: string): Phrase {
  return {
    en: `I could not look up you or this thread in Slack (${reason}), so I did not run this. Ask again; if it keeps happening, ask an admin to check the Slack app's scopes.`,
    ko: `Slack에서 사용자 또는 스레드 정보를 확인하지 못해 실행하지 않았습니다(${reason}). 다시 질문해 보시고, 계속되면 관리자에게 Slack 앱 권한 확인을 요청해 주세요.`,
  };
}
