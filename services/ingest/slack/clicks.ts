import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Logger, Phrase } from '#libs/base';
import type { Answer } from '#libs/messages';
import type { Clicker, Desk } from '../surface.ts';
import { askerOf, type Access } from './access.ts';
import { SlackFailure, type SlackApi } from './api.ts';
import { Choice, isMark, isReview } from './buttons.ts';
import type { Choose, Outcome } from './choices.ts';
import type { Self } from './directory.ts';
import { INERT, type Place } from './posts.ts';
import type { PrivateThreads } from './private-threads.ts';
import { threadConversation } from './threads.ts';
import { SlackId, Timestamp } from './utterance.ts';
import { notePages } from './view/index.ts';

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

/** Slack waits three seconds for a click to be acknowledged. */
const PATIENCE_MS = 2_000;
/** A card that has not moved by now has its clicker wondering. */
const UNHEARD_AFTER_MS = 4_000;

const UNCONFIRMED = {
  en: 'I could not confirm that your click was recorded. If nothing happens in a moment, click again.',
  ko: '클릭이 기록되었는지 확인하지 못했습니다. 잠시 후에도 변화가 없으면 다시 눌러 주세요.',
};

interface ClickOptions {
  self: Self;
  access: Access;
  privateThreads: Pick<PrivateThreads, 'channelOf'>;
  choose: Choose;
  desk: Pick<Desk, 'deny'>;
  api: SlackApi;
  log: Logger;
  now: () => Date;
}

/** Resolves once a click is durably handed in, or refused. */
export type ClickListener = (body: unknown) => Promise<void>;

export function createClickListener(options: ClickOptions): ClickListener {
  const { self, access, privateThreads, choose, desk, api, log, now } = options;

  function clickerOf(click: ButtonClick): Clicker {
    const {
      user,
      actions: [action],
    } = click;
    const thread = threadOf(click);
    return {
      id: ['slack', self.team, thread.channel, user.id, ...action.action_ts.split('.')].join('-'),
      asOf: now().toISOString(),
      asker: askerOf(user.id),
      origin: { surface: 'slack', team: self.team, ...thread },
      conversation: threadConversation(self, thread),
    };
  }

  async function outcomeOf(click: ButtonClick, choice: Choice, clicker: Clicker): Promise<Outcome> {
    const channel = await privateThreads.channelOf(threadOf(click));
    const presence = { user: click.user.id, team: click.user.team_id, channel };
    try {
      const admission = await (isReview(choice) || isMark(choice)
        ? access.toReview(presence)
        : access.toClick(presence));
      if (admission.kind === 'denied') return { kind: 'refused', reason: admission.reason };
      return await choose(choice, { ...clicker, asker: admission.asker, timezone: admission.timezone });
    } catch (error) {
      if (error instanceof SlackFailure) return { kind: 'refused', reason: unverified(error.reason) };
      throw error;
    }
  }

  async function tell({ user, channel, message }: ButtonClick, answer: Answer): Promise<void> {
    // Under a card that heads a thread, the clicker is looking at the channel.
    const threadTs = message.thread_ts === message.ts ? undefined : message.thread_ts;
    try {
      for (const page of notePages(answer)) {
        const note = { channel: channel.id, user: user.id, thread_ts: threadTs, ...page, ...INERT };
        await api('chat.postEphemeral', ({ chat }) => chat.postEphemeral(note), PATIENCE_MS);
      }
    } catch (err) {
      log.warn({ err }, 'a clicker could not be told');
    }
  }

  async function tellIfUnheard(click: ButtonClick, why: () => Promise<string | undefined>): Promise<void> {
    await sleep(UNHEARD_AFTER_MS, undefined, { ref: false });
    const headline = await why().catch((err: unknown) => log.warn({ err }, 'a click could not be followed up'));
    if (headline) await tell(click, { headline });
  }

  return async (body) => {
    const click = ButtonClick.parse(body);
    const [{ value: choice }] = click.actions;
    const clicker = clickerOf(click);
    const say = (text: Phrase): Promise<void> => tell(click, { headline: text[choice.language] });

    const outcome = await outcomeOf(click, choice, clicker).catch(async (error: unknown) => {
      // Slack does not deliver a click again, so the person has to.
      await say(UNCONFIRMED);
      throw error;
    });
    // Not awaited, since the click is acknowledged when this returns.
    if (outcome.kind === 'handed_in' && outcome.whyUnheard) void tellIfUnheard(click, outcome.whyUnheard);
    if (outcome.kind === 'told') await tell(click, outcome.answer);
    if (outcome.kind === 'refused')
      await Promise.all([say(outcome.reason), desk.deny(clicker, choice, outcome.reason)]);
  };
}

function threadOf({ channel, message }: ButtonClick): Required<Place> {
  return { channel: channel.id, threadTs: message.thread_ts ?? message.ts };
}

function unverified(reason: string): Phrase {
  return {
    en: `I could not check your rights in Slack (${reason}), so your click changed nothing. Click again; if it keeps happening, ask an admin to check the Slack app's scopes.`,
    ko: `Slack에서 권한을 확인하지 못해 클릭을 처리하지 않았습니다(${reason}). 다시 눌러 보시고, 계속되면 관리자에게 Slack 앱 권한 확인을 요청해 주세요.`,
  };
}
