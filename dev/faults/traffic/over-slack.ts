import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { shownText, type FakeSlack, type Message } from '#test/fake-slack';
import { cycle } from '../../../demo/cloudflare/random.ts';
import type { Api } from '../stage/api.ts';
import { isChange } from './errands.ts';
import { hasEnded, PEOPLE, type Crowd, type Visit } from './visit.ts';

const ACKNOWLEDGE_WITHIN_MS = 3_000;
const LOOK_EVERY_MS = 500;
/** Slack never delivers a click again, so the person does when the buttons stay. */
const CLICK_AGAIN_AFTER_MS = 3_000;
const LABELS = { approve: 'Approve', reject: 'Reject' };
const APPROVER = 'U0BOB';

export const SLACK_POLICY = { channels: ['C0OPS'], approvers: ['S0ONCALL'], approvalsChannel: 'C0APPROVALS' };

const Metadata = z.object({ event_payload: z.object({ id: z.string() }) });

/** What opsgate calls a message of its own: the request's id, and more for any message but the first. */
export const postIdOf = (message?: Message): string | undefined =>
  Metadata.safeParse(message?.metadata).data?.event_payload.id;

/** People in a channel. `pausesMs` are those before each of Slack's three redeliveries. */
export function gatherMembers(slack: FakeSlack, api: Api, pausesMs: number[], signal: AbortSignal): Crowd {
  for (const person of PEOPLE) slack.workspace.users.set(person, {});
  const questions = new Map<Visit, Message>();

  function repliesTo(visit: Visit): Message[] {
    const question = questions.get(visit);
    return question ? slack.replies(question) : [];
  }

  async function look(visit: Visit): Promise<void> {
    const replies = repliesTo(visit);
    visit.id ??= postIdOf(replies[0]);
    // Slack's acknowledgement can be lost on its way, and the message be taken all the same.
    visit.isAcknowledged ||= replies.length > 0;
    visit.messages = replies.map(shownText);
    // An approver's key can read any change, whichever surface it came from.
    const result = visit.id && isChange(visit.errand) && (await api.read(visit.id));
    if (result && result.text !== visit.results.at(-1)?.text) visit.results.push(result);
  }

  /** Slack's order is that of the cards. True when there was one to click on. */
  async function decide(visit: Visit): Promise<boolean> {
    const { clicks } = visit.errand;
    const replies = repliesTo(visit);
    const round = replies.findLastIndex((message) => slack.buttons(message).includes(LABELS.approve));
    const card = replies[round];
    if (!card) return false;
    if (clicks.includes('approve')) visit.approvals.push({ round, at: Date.now() });
    const click = { user: APPROVER, deadlineMs: ACKNOWLEDGE_WITHIN_MS };
    await Promise.all(clicks.map((verdict) => slack.click(card, LABELS[verdict], click)));
    return true;
  }

  return {
    look,
    async send(visit) {
      const { name, input } = visit.errand;
      const user = cycle(PEOPLE, Number(name.slice(1)));
      const question = slack.write(`@opsgate ${'text' in input ? input.text : input.code}`, { user });
      questions.set(visit, question);
      void (async () => {
        while (isChange(visit.errand) && !signal.aborted && !hasEnded(visit.results.at(-1)?.status ?? 'working')) {
          await sleep((await decide(visit)) ? CLICK_AGAIN_AFTER_MS : LOOK_EVERY_MS);
          if (slack.texts(question).join() !== visit.messages.join()) await look(visit);
        }
      })();
      if (await slack.deliver(question, { pausesMs, deadlineMs: ACKNOWLEDGE_WITHIN_MS })) visit.isAcknowledged = true;
    },
  };
}
