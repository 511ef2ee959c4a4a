// Decides which standing steps a command means, or asks, with a button for each.
import { clip, formatInstant, type Phrase } from '#libs/base';
import { requestText, type Reply, type ReplyBody, type Request, type Revisit, type Turn } from '#libs/messages';
import type { ChangeKind } from '#libs/sources/kit';
import { findLiterals, saysNothing, type Description } from '#libs/understanding';
import { isInChannel, isPrivate } from '../../replies/private-replies.ts';
import { standingSteps, stepsInEffect, titleOf, type StandingStep } from '../../results/standing.ts';
import type { CommandContext, CommandResult } from '../command.ts';
import { latestReply } from '../last-answer.ts';
import { findFits, hasNamed } from './fit.ts';

const MAX_LISTED = 5;
const MAX_TITLE_CHARS = 200;

const VERBS = { undo: { en: 'Undo', ko: '되돌리기' }, extend: { en: 'Extend', ko: '연장' } };
const PRIVATE = { en: '(sent by direct message)', ko: '(DM으로 전달됨)' };
const WHICH = {
  undo: {
    en: 'I am not sure which change to undo. Choose one:',
    ko: '어느 변경을 되돌릴지 분명하지 않습니다. 하나를 골라 주세요:',
  },
  extend: {
    en: 'I am not sure which change to extend. Choose one:',
    ko: '어느 조치를 연장할지 분명하지 않습니다. 하나를 골라 주세요:',
  },
};

/** What a command knows of the earlier changes. */
export interface Scene {
  request: Request;
  /** The requests that made a change and that the asker may see, newest first. */
  changes: Reply[];
  standing: StandingStep[];
  /** The words of the message before this one. */
  previous: string;
}

/** What is asked of the steps. */
export type Wish = { to: keyof typeof VERBS } & Pick<Revisit, 'byMs'>;

/** In a channel, a change that was not asked for in a channel is left out, unless it is active. */
export async function readScene(context: CommandContext, request: Request, history: Turn[]): Promise<Scene> {
  const { changeIndex, listActive, results } = context;
  const [past, turns, active, latest] = await Promise.all([
    changeIndex.list('past', request.asker),
    Promise.all(history.map(({ id }) => results.summary(id))),
    listActive(request),
    latestReply(context, request, history.at(-1)),
  ]);
  const shared = isInChannel(request) ? past.filter((reply) => isInChannel(reply.request)) : past;
  const all = [...shared, ...turns].flatMap((reply) => (reply?.cards?.[0]?.kind === 'change' ? [reply] : []));
  const distinct = new Map(all.map((reply) => [reply.request.id, reply]));
  const changes = [...distinct.values()].sort((a, b) => b.request.asOf.localeCompare(a.request.asOf));
  const previous = latest ? requestText(latest.request) : '';
  return { request, changes, standing: standingSteps(changes, active.changes), previous };
}

export function isNear({ request }: Scene): (change: { request: Request }) => boolean {
  return (change) => change.request.conversation === request.conversation;
}

/**
 * Narrows `steps` to those that are meant. `sure` are all that the words mean, and may be of several requests. If there
 * are none, `nearest` may hold some to ask about.
 */
export function meantSteps(
  scene: Scene,
  description: Description<ChangeKind>,
  steps: StandingStep[],
): { sure: StandingStep[]; nearest: StandingStep[] } {
  const { main, aside } = description;
  const { exact, nearest } = findFits(description, steps);
  const near = exact.filter(isNear(scene));
  if (near.length > 0) return { sure: near, nearest };
  if (main.values.length + aside.values.length > 0 || /\w-\w/.test(main.rest)) return { sure: exact, nearest };

  // With no name or address, the words reach beyond this conversation only for an active change. It must then be the
  // one that the message before spoke of, if that spoke of any.
  const values = findLiterals(scene.previous).flatMap(({ literals }) => literals);
  const isPointedAt = main.kinds.length + values.length > 0 || !saysNothing(main.rest);
  const sure = exact.filter((step) => isPointedAt && step.endsAt && hasNamed(step, { values, kinds: [] }));
  return { sure, nearest };
}

/** Asks for the revisit if the steps are all of one request. Otherwise asks which request is meant. */
export function revisitOrAsk(scene: Scene, wish: Wish, steps: StandingStep[]): CommandResult {
  const [only, ...others] = byRequest(steps);
  return only && others.length === 0 ? { revisit: revisitOf(scene, wish, only) } : askWhich(scene, wish, steps);
}

/** Lists a few steps one by one, and more by their requests. */
export function askWhich(
  scene: Scene,
  wish: Wish,
  steps: StandingStep[],
  headline: Phrase = WHICH[wish.to],
): ReplyBody {
  const { request, changes } = scene;
  const { language, timezone } = request;
  const groups = steps.length > MAX_LISTED ? byRequest(steps) : steps.map((step): Steps => [step]);
  const listed = groups.slice(0, MAX_LISTED).map((group, index) => {
    const [{ request: earlier, endsAt }] = group;
    const isHidden =
      isInChannel(request) && !endsAt && changes.some((each) => each.request.id === earlier.id && isPrivate(each));
    const title = `${index + 1}. ${isHidden ? PRIVATE[language] : clip(titleOf(group, language), MAX_TITLE_CHARS)}`;
    const offer = { label: `${VERBS[wish.to][language]} ${title}`, revisit: revisitOf(scene, wish, group) };
    return { line: `${title} · ${formatInstant(earlier.asOf, timezone)}`, offer };
  });
  const more = groups.length - listed.length;
  const cut = {
    en: `${more} more fit. Name the address or the zone to narrow them.`,
    ko: `${more}건이 더 있습니다. 주소나 존을 함께 적어 주세요.`,
  };
  const paragraphs = [listed.map(({ line }) => line).join('\n'), ...(more > 0 ? [cut[language]] : [])];
  return {
    status: 'clarify',
    answer: { headline: headline[language], paragraphs },
    offers: listed.map(({ offer }) => offer),
  };
}

type Steps = [StandingStep, ...StandingStep[]];

const byRequest = (steps: StandingStep[]): Steps[] =>
  [...Map.groupBy(steps, ({ request }) => request.id).values()] as Steps[];

/** Names the steps, unless they are all that their request did. */
function revisitOf({ changes }: Scene, wish: Wish, steps: Steps): Revisit {
  const { id } = steps[0].request;
  const reply = changes.find(({ request }) => request.id === id);
  const isWhole = reply && stepsInEffect(reply).length === steps.length && !steps[0].endsAt;
  return { id, ...wish, ...(!isWhole && { steps: steps.map(({ step }) => step) }) };
}
