// Turns Slack messages into submissions, after checking that a message is meant for opsgate and that its sender may
// ask.
import type { Redis } from 'ioredis';
import type { Phrase } from '#libs/base';
import type { Policy } from '#libs/config';
import { mentionUnderAlert } from '../../alerts/mention.ts';
import type { Intake, Submission } from '../../requests/intake.ts';
import { memberAsker, type Access } from '../access/access.ts';
import { SlackFailure } from '../client/api.ts';
import type { Self } from '../client/directory.ts';
import type { Download } from '../client/downloads.ts';
import { postOnce, type WithPost } from '../posts/posts.ts';
import { readAttachments } from './attachments.ts';
import { RETENTION_SECONDS, threadConversation, type Threads } from './threads.ts';
import { readUserMessage, type UserMessage } from './user-message.ts';
import { noteContent } from '../view/pages.ts';

/** Slack redelivers an unacknowledged event three times. */
const LAST_RETRY = 3;

const FILE_ALONE: Phrase = {
  en: 'I did not read what you attached. To import the DNS records of a BIND or CSV file, reply here with "import this into example.com". For anything else, type your question, and paste any text that it needs.',
  ko: '첨부하신 파일은 읽지 않았습니다. BIND나 CSV 파일의 DNS 레코드를 가져오려면 여기에 "이 파일 example.com에 등록해줘"라고 답해 주세요. 그 밖의 질문은 글로 적고, 필요한 내용은 붙여 넣어 주세요.',
};

interface ListenerOptions {
  self: Self;
  access: Access;
  threads: Threads;
  intake: Intake;
  withPost: WithPost;
  download: Download;
  redis: Redis;
  policy: Pick<Policy, 'alerts'>;
  now: () => number;
}

/** Resolves once an event is ignored or durably submitted. Throws to have Slack deliver it again. */
export type MessageListener = (body: unknown, retry: number) => Promise<void>;

export function createMessageListener({
  self,
  access,
  threads,
  intake,
  withPost,
  download,
  redis,
  policy,
  now,
}: ListenerOptions): MessageListener {
  function toSubmission(message: UserMessage, hasFiles = false): Submission {
    const { id, user, channel, threadTs, text } = message;
    return {
      id,
      asOf: new Date(now()).toISOString(),
      asker: memberAsker(user),
      origin: { surface: 'slack', team: self.team, channel, threadTs, ...(hasFiles && { hasFiles }) },
      conversation: threadConversation(self, message),
      input: { text: text || 'help' },
    };
  }

  /** Returns false when the message was not meant for us. */
  async function handle(message: UserMessage, retry: number): Promise<boolean> {
    const submission = toSubmission(message);
    try {
      if (!(await threads.isForUs(message))) return false;
      const admission = await access.toAsk(message);
      if (admission.kind === 'denied') {
        await intake.deny(submission, admission.reason);
      } else if (message.files.length > 0 && message.text === '') {
        // With no text to tell the language from, the note is in both.
        await postOnce(withPost, message.id, message, noteContent(`${FILE_ALONE.en}\n${FILE_ALONE.ko}`));
      } else {
        const { asker, timezone } = admission;
        const { first, ...joined } = await threads.join(message);
        const { hasUnread, ...attached } = readAttachments(message, first, download);
        const isBare = message.text === '' && joined.context !== undefined;
        const parent = { text: joined.context ?? '', ts: message.threadTs, isByBot: first === undefined };
        await intake.submit({
          ...toSubmission(message, hasUnread),
          ...attached,
          ...joined,
          channels: message.channels,
          ...(isBare && mentionUnderAlert(parent, policy.alerts.language, now())),
          asker,
          timezone,
        });
      }
    } catch (error) {
      if (!(error instanceof SlackFailure) || (error.retryable && retry < LAST_RETRY)) throw error;
      if (message.isThroughApp) return false;
      await intake.deny(submission, unverified(error.reason));
    }
    return true;
  }

  async function handleOnce(message: UserMessage, retry: number): Promise<void> {
    // If copies of a message reach two replicas at once, the bus merges them by id. This key stops a copy that arrives
    // days later.
    const takenKey = `slack:taken:${message.id}`;
    if ((await redis.exists(takenKey)) || !(await handle(message, retry))) return;
    // This write is not awaited, so that Slack gets its response sooner. For a day, the stored result also stops a
    // copy.
    redis.set(takenKey, 1, 'EX', RETENTION_SECONDS).catch(() => undefined);
  }

  /**
   * The messages being handled now. Slack sends a mention as two events at once. The second event only waits for the
   * first.
   */
  const inFlight = new Map<string, Promise<void>>();

  return async (body, retry) => {
    const message = readUserMessage(body, self);
    if (message === undefined) return;
    const copy = `${message.id}:${message.mentions}`;
    const handling = inFlight.get(copy) ?? handleOnce(message, retry).finally(() => inFlight.delete(copy));
    inFlight.set(copy, handling);
    await handling;
  };
}

function unverified(reason: string): Phrase {
  return {
    en: `I could not look up you or this thread in Slack (${reason}), so I did not run this. Ask again; if it keeps happening, ask an admin to check the Slack app's scopes.`,
    ko: `Slack에서 사용자 또는 스레드 정보를 확인하지 못해 실행하지 않았습니다(${reason}). 다시 질문해 보시고, 계속되면 관리자에게 Slack 앱 권한 확인을 요청해 주세요.`,
  };
}
