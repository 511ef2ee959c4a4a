// Tells the conversation of a plan how its timed changes fare. A notice's id comes from what it is about, so this is
// safe to repeat.
import { hash } from 'node:crypto';
import type { Phrase } from '#libs/base';
import { isAlone } from '#libs/changes';
import type { Amendments, Decision, Notice } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { UndoArgs } from '#libs/sources/kit';
import { gateFor } from '../checked-step.ts';
import type { Plan } from '../plan.ts';
import type { Writers } from '../writers.ts';
import { amendCards } from '../timed/change.ts';
import { untoldNews, type News, type Subject } from './news-due.ts';
import type { NewsStore } from '../timed/news-store.ts';
import { approvedAloneText, effectText, endingText, liftedText, MAX_NAMED, notLiftedText } from './notice-text.ts';
import { passOverUnreadable, type TimedStore } from '../timed/store.ts';

const EFFECT_TIMEOUT_MS = 30_000;

export interface NewsDeps extends Pick<Service, 'bus' | 'trail' | 'now' | 'timings'> {
  timed: TimedStore;
  news: NewsStore;
  writers: Writers;
}

export async function onNewsDue(deps: NewsDeps, planId: string): Promise<void> {
  const { timed, news, now, timings } = deps;
  const plan = await news.read(planId);
  const found = await Promise.all(plan.changeIds.map((id) => timed.read(id).catch(passOverUnreadable)));
  const subjects = found
    .flatMap((read): Subject[] => {
      const term = read?.change.terms.findLast(({ id }) => id.planId === planId);
      return read && term ? [{ change: read.change, term }] : [];
    })
    .sort((one, other) => one.term.id.index - other.term.id.index);

  const later: number[] = [];
  for (const one of untoldNews(subjects, plan.told, now(), timings.approval)) {
    if (one.at > now()) later.push(one.at);
    else await tell(deps, planId, one).then(() => plan.markTold(one.marks));
  }
  await plan.restUntil(later.length > 0 ? Math.min(...later) : undefined);
}

async function tell(deps: NewsDeps, planId: string, news: News): Promise<void> {
  const { kind, about, marks } = news;
  const request = about[0]?.term.request;
  const text = request && (await textOf(deps, news, request.timezone));
  if (!text) return;
  const amends: Record<string, Amendments> = {};
  if (kind === 'lifted') for (const { change } of about) amendCards(amends, change);
  // After a restore a change can end a second time, which is other news than the first.
  const ends = about.map(({ change }) => (kind === 'lifted' ? change.end?.at : ''));
  const notice: Notice = {
    id: `${planId}:${kind}:${hash('sha256', [...marks, ...ends].join()).slice(0, 16)}`,
    request,
    at: new Date(deps.now()).toISOString(),
    kind,
    text,
    steps: about.map(({ term }) => term.retries ?? term.id),
    amends: kind === 'lifted' ? amends : undefined,
  };
  await deps.bus.publish('notices', notice.id, notice);
}

async function textOf(deps: NewsDeps, { kind, about }: News, timezone: string): Promise<Phrase | undefined> {
  const changes = about.map(({ change }) => change);
  switch (kind) {
    case 'ending':
      return endingText(changes, timezone);
    case 'lifted':
      return liftedText(changes, timezone, deps.timings.approval.liftWaitMs);
    case 'not_lifted':
      return notLiftedText(changes, timezone);
    case 'effect': {
      const effects = await Promise.all(about.slice(0, MAX_NAMED).map((subject) => readEffect(deps, subject)));
      return effectText(changes, effects);
    }
  }
}

/** Undefined for an action that has no effect to read. */
async function readEffect({ writers, trail, now }: NewsDeps, { term }: Subject): Promise<Phrase | undefined> {
  const { request, step, inspection, proof, sentAt } = term;
  const writer = writers.get(step.source);
  if (!writer?.writable.includes(step.instance)) return undefined;
  const gate = gateFor({ ...request, asOf: new Date(now()).toISOString() }, EFFECT_TIMEOUT_MS);
  const applied: UndoArgs = { args: step.args, ...inspection, proof };
  const effect = await writer.change(step, gate.run).effect?.(applied, sentAt);
  const calls = trail(request);
  for (const call of gate.evidence().calls) calls.add('call', call);
  await calls.flush();
  return effect;
}

/** Tells the approvals channel if an approval counted only because the change is one that a person may approve alone. */
export async function tellIfAlone(
  { bus, policy }: Pick<Service, 'bus' | 'policy'>,
  { card, request }: Plan,
  { decider, at }: Decision,
): Promise<void> {
  if (!isAlone(decider, card, policy)) return;
  const id = `${card.id}:approved_alone`;
  await bus.publish('notices', id, { id, request, at, kind: 'approved_alone', text: approvedAloneText(card, decider) });
}
