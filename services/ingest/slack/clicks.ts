import { z } from 'zod';
import { cardHeadline } from '#libs/approvals';
import type { Phrase } from '#libs/language';
import type { Logger } from '#libs/log';
import type { Desk } from '../surface.ts';
import type { Access } from './access.ts';
import { SlackFailure, type SlackApi } from './api.ts';
import { Choice } from './buttons.ts';
import type { Self } from './directory.ts';
import { INERT } from './posts.ts';
import { threadConversation } from './threads.ts';
import { SlackId, Timestamp } from './utterance.ts';
import { noteContent } from './view/index.ts';

const ButtonClick = z.object({
  user: z.object({ id: SlackId, team_id: z.string().optional() }),
  channel: z.object({ id: SlackId }),
  message: z.object({ ts: Timestamp, thread_ts: Timestamp.optional() }),
  actions: z.tuple([
    z.object({
      action_ts: Timestamp,
      value: z
        .string()
        .transform((json): unknown => JSON.parse(json))
        .pipe(Choice),
    }),
  ]),
});
type ButtonClick = z.infer<typeof ButtonClick>;

const SETTLED = {
  en: 'This card is no longer open, so your click changed nothing.',
  ko: '이미 끝난 카드여서 이번 클릭으로 바뀐 것은 없습니다.',
};
const NOT_YOURS = {
  en: 'I cannot open that request for you. That takes an approver, or a click in its own thread, within 7 days.',
  ko: '이 요청을 열 수 없습니다. 7일 안에 승인자가 누르거나 원래 스레드에서 눌러야 합니다.',
};
const UNCONFIRMED = {
  en: 'I could not confirm that your click was recorded. If nothing happens in a moment, click again.',
  ko: '클릭이 기록되었는지 확인하지 못했습니다. 잠시 후에도 변화가 없으면 다시 눌러 주세요.',
};

interface ClickOptions {
  self: Self;
  access: Access;
  desk: Desk;
  api: SlackApi;
  log: Logger;
  now: () => Date;
}

/** Resolves once a click is durably handed in, or refused. */
export type ClickListener = (body: unknown) => Promise<void>;

export function createClickListener({ self, access, desk, api, log, now }: ClickOptions): ClickListener {
  /** Returns what the clicker should be told, when the click leads to nothing. */
  async function handIn({
    user,
    channel: { id: channel },
    message,
    actions,
  }: ButtonClick): Promise<string | undefined> {
    const [{ value: choice, action_ts: clickedAt }] = actions;
    const { language } = choice;
    const admission = await access.toClick({ user: user.id, team: user.team_id, channel });
    if (admission.kind === 'denied') {
      log.info({ user: user.id, channel }, 'slack click refused');
      return admission.reason[language];
    }
    const { asker, timezone } = admission;

    if ('planId' in choice) {
      const { planId, hash, to: verdict } = choice;
      const heard = await desk.decide({ planId, hash, verdict, decider: asker });
      if (heard.kind === 'denied') return heard.reason[language];
      if (heard.kind === 'sent') return undefined;
      const card = heard.seen.cards?.find(({ id }) => id === planId);
      return [SETTLED[language], card && cardHeadline(card, language)].filter(Boolean).join('\n');
    }

    const thread = { channel, threadTs: message.thread_ts ?? message.ts };
    const submission = {
      id: ['slack', self.team, channel, user.id, ...clickedAt.split('.')].join('-'),
      asOf: now().toISOString(),
      asker,
      origin: { surface: 'slack', team: self.team, ...thread } as const,
      conversation: threadConversation(self, thread),
      timezone,
    };
    return (await desk.revisit(submission, { id: choice.requestId, to: choice.to })) ? undefined : NOT_YOURS[language];
  }

  async function tell({ user, channel, message }: ButtonClick, text: string): Promise<void> {
    // Under a card that heads a thread, the clicker is looking at the channel.
    const threadTs = message.thread_ts === message.ts ? undefined : message.thread_ts;
    const note = { channel: channel.id, user: user.id, thread_ts: threadTs, ...noteContent(text), ...INERT };
    await api('chat.postEphemeral', ({ chat }) => chat.postEphemeral(note)).catch((err: unknown) =>
      log.warn({ err }, 'a clicker could not be told'),
    );
  }

  return async (body) => {
    const click = ButtonClick.parse(body);
    const { language } = click.actions[0].value;
    try {
      const refusal = await handIn(click);
      if (refusal !== undefined) await tell(click, refusal);
    } catch (error) {
      // Slack does not deliver a click again, so the person has to.
      if (error instanceof SlackFailure) return tell(click, unverified(error.reason)[language]);
      await tell(click, UNCONFIRMED[language]);
      throw error;
    }
  };
}

function unverified(reason: string): Phrase {
  return {
    en: `I could not check your rights in Slack (${reason}), so your click changed nothing. Click again; if it keeps happening, ask an admin to check the Slack app's scopes.`,
    ko: `Slack에서 권한을 확인하지 못해 클릭을 처리하지 않았습니다(${reason}). 다시 눌러 보시고, 계속되면 관리자에게 Slack 앱 권한 확인을 요청해 주세요.`,
  };
}
