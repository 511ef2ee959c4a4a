// Receives clicks on Slack buttons. It checks the clicker's rights, runs the handler, and sends any private note to the
// clicker.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Logger, Phrase } from '#libs/base';
import type { Answer, SlackThread } from '#libs/messages';
import type { Decisions } from '../../decisions/decisions.ts';
import type { Clicker } from '../../decisions/revisits.ts';
import { memberAsker, type Access } from '../access/access.ts';
import { SlackFailure, type SlackApi } from '../client/api.ts';
import { ButtonAction, isUnderAnswer } from '../view/buttons.ts';
import type { HandleClick, ClickResult } from './handlers.ts';
import type { Self } from '../client/directory.ts';
import { INERT } from '../posts/posts.ts';
import type { PrivateThreads } from '../replies/private-threads.ts';
import { threadConversation } from '../questions/threads.ts';
import { SlackId, Timestamp } from '../questions/user-message.ts';
import { notePages } from '../view/pages.ts';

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
        .pipe(ButtonAction),
    }),
  ]),
});
type ButtonClick = z.infer<typeof ButtonClick>;

/**
 * How long a note to the clicker may wait for a rate limit to end. A click must be acknowledged within three seconds.
 */
const MAX_PAUSE_MS = 2_000;

const UNCONFIRMED = {
  en: 'I could not confirm that your click was recorded. If nothing happens in a moment, click again.',
  ko: '클릭이 기록되었는지 확인하지 못했습니다. 잠시 후에도 변화가 없으면 다시 눌러 주세요.',
};

interface ClickOptions {
  self: Self;
  access: Access;
  privateThreads: Pick<PrivateThreads, 'channelForRights'>;
  handleClick: HandleClick;
  decisions: Pick<Decisions, 'deny'>;
  api: SlackApi;
  log: Logger;
  now: () => number;
  stalledClickMs: number;
}

/** Resolves once a click is durably submitted, or refused. */
export type ClickListener = (body: unknown) => Promise<void>;

export function createClickListener(options: ClickOptions): ClickListener {
  const { self, access, privateThreads, handleClick, decisions, api, log, now, stalledClickMs } = options;

  function toClicker(click: ButtonClick): Clicker {
    const {
      user,
      actions: [action],
    } = click;
    const thread = clickedThread(click);
    return {
      // The id does not name the clicker, because the timeline shows it to people who may not know who asked.
      id: ['slack', self.team, thread.channel, 'click', ...action.action_ts.split('.')].join('-'),
      asOf: new Date(now()).toISOString(),
      asker: memberAsker(user.id),
      origin: { surface: 'slack', team: self.team, ...thread },
      conversation: threadConversation(self, thread),
    };
  }

  async function admitAndHandle(
    click: ButtonClick,
    buttonAction: ButtonAction,
    clicker: Clicker,
  ): Promise<ClickResult> {
    const channel = await privateThreads.channelForRights(clickedThread(click));
    const userInChannel = { user: click.user.id, team: click.user.team_id, channel };
    try {
      const admission = await (isUnderAnswer(buttonAction)
        ? access.toReview(userInChannel)
        : access.toClick(userInChannel));
      if (admission.kind === 'denied') return { kind: 'refused', reason: admission.reason };
      return await handleClick(buttonAction, { ...clicker, asker: admission.asker, timezone: admission.timezone });
    } catch (error) {
      if (error instanceof SlackFailure) return { kind: 'refused', reason: unverified(error.reason) };
      throw error;
    }
  }

  async function tell({ user, channel, message }: ButtonClick, answer: Answer): Promise<void> {
    // If the card is a thread's first message, the clicker is looking at the channel, so the note goes to the channel.
    const threadTs = message.thread_ts === message.ts ? undefined : message.thread_ts;
    try {
      for (const page of notePages(answer)) {
        const note = { channel: channel.id, user: user.id, thread_ts: threadTs, ...page, ...INERT };
        await api('chat.postEphemeral', ({ chat }) => chat.postEphemeral(note), MAX_PAUSE_MS);
      }
    } catch (err) {
      log.warn({ err }, 'a clicker could not be told');
    }
  }

  async function tellIfStalled(click: ButtonClick, why: () => Promise<string | undefined>): Promise<void> {
    await sleep(stalledClickMs, undefined, { ref: false });
    const headline = await why().catch((err: unknown) => log.warn({ err }, 'a click could not be followed up'));
    if (headline) await tell(click, { headline });
  }

  return async (body) => {
    const click = ButtonClick.parse(body);
    const [{ value: buttonAction }] = click.actions;
    const clicker = toClicker(click);
    const say = (text: Phrase): Promise<void> => tell(click, { headline: text[buttonAction.language] });

    const result = await admitAndHandle(click, buttonAction, clicker).catch(async (error: unknown) => {
      // Slack does not redeliver a click, so the person is asked to click again.
      await say(UNCONFIRMED);
      throw error;
    });
    // `tellIfStalled` is not awaited, because the click is acknowledged only when this listener returns.
    if (result.kind === 'submitted' && result.whyStalled) void tellIfStalled(click, result.whyStalled);
    if (result.kind === 'told') await tell(click, result.answer);
    if (result.kind === 'refused')
      await Promise.all([say(result.reason), decisions.deny(clicker, buttonAction, result.reason)]);
  };
}

function clickedThread({ channel, message }: ButtonClick): SlackThread {
  return { channel: channel.id, threadTs: message.thread_ts ?? message.ts };
}

function unverified(reason: string): Phrase {
  return {
    en: `I could not check your rights in Slack (${reason}), so your click changed nothing. Click again; if it keeps happening, ask an admin to check the Slack app's scopes.`,
    ko: `Slack에서 권한을 확인하지 못해 클릭을 처리하지 않았습니다(${reason}). 다시 눌러 보시고, 계속되면 관리자에게 Slack 앱 권한 확인을 요청해 주세요.`,
  };
}
