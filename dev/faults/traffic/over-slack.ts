import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { shownText, type FakeSlack, type Message } from '#test/slack/server';
import { cycle } from '../../../demo/synthetic/random.ts';
import type { Api } from './api.ts';
import { isChange } from './scenarios.ts';
import { hasEnded, PEOPLE, type Senders, type Transcript } from './transcript.ts';

const ACKNOWLEDGE_WITHIN_MS = 3_000;
const POLL_MS = 500;
/** Slack does not redeliver a click, so the approver clicks again if the buttons are still there. */
const CLICK_AGAIN_AFTER_MS = 3_000;
const LABELS = { approve: 'Approve', reject: 'Reject' };
const APPROVER = 'U0BOB';

export const SLACK_POLICY = { channels: ['C0OPS'], approvers: ['S0ONCALL'], approvalsChannel: 'C0APPROVALS' };

const Metadata = z.object({ event_payload: z.object({ id: z.string() }) });

/**
 * The id that opsgate puts in the metadata of its posts. It is the request's id, with a suffix after the first post.
 */
export const readPostId = (message?: Message): string | undefined =>
  Metadata.safeParse(message?.metadata).data?.event_payload.id;

/** People in a Slack channel. `pausesMs` holds the pause before each of Slack's three redeliveries. */
export function createSlackSenders(slack: FakeSlack, api: Api, pausesMs: number[], signal: AbortSignal): Senders {
  for (const person of PEOPLE) slack.workspace.users.set(person, {});
  const questions = new Map<Transcript, Message>();

  function repliesTo(transcript: Transcript): Message[] {
    const question = questions.get(transcript);
    return question ? slack.replies(question) : [];
  }

  async function refresh(transcript: Transcript): Promise<void> {
    const replies = repliesTo(transcript);
    transcript.id ??= readPostId(replies[0]);
    // An acknowledgement can be lost on its way to Slack, so a reply also shows that the message was accepted.
    transcript.isAcknowledged ||= replies.length > 0;
    transcript.messages = replies.map(shownText);
    // An approver's key can read any change, whichever surface it came from.
    const result = transcript.id && isChange(transcript.scenario) && (await api.read(transcript.id));
    if (result && result.text !== transcript.results.at(-1)?.text) transcript.results.push(result);
  }

  /** Clicks on the open card, and tells whether there was one. A card's position in the thread is its round. */
  async function decide(transcript: Transcript): Promise<boolean> {
    const { clicks } = transcript.scenario;
    const replies = repliesTo(transcript);
    const round = replies.findLastIndex((message) => slack.buttons(message).includes(LABELS.approve));
    const card = replies[round];
    if (!card) return false;
    if (clicks.includes('approve')) transcript.approvals.push({ round, at: Date.now() });
    const click = { user: APPROVER, deadlineMs: ACKNOWLEDGE_WITHIN_MS };
    await Promise.all(clicks.map((button) => slack.click(card, LABELS[button], click)));
    return true;
  }

  return {
    refresh,
    async send(transcript) {
      const { name, input } = transcript.scenario;
      const user = cycle(PEOPLE, Number(name.slice(1)));
      const question = slack.write(`@opsgate ${'text' in input ? input.text : input.code}`, { user });
      questions.set(transcript, question);
      void (async () => {
        while (
          isChange(transcript.scenario) &&
          !signal.aborted &&
          !hasEnded(transcript.results.at(-1)?.status ?? 'working')
        ) {
          await sleep((await decide(transcript)) ? CLICK_AGAIN_AFTER_MS : POLL_MS);
          if (slack.texts(question).join() !== transcript.messages.join()) await refresh(transcript);
        }
      })();
      if (await slack.deliver(question, { pausesMs, deadlineMs: ACKNOWLEDGE_WITHIN_MS }))
        transcript.isAcknowledged = true;
    },
  };
}
