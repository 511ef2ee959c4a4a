import { OpsError } from '#libs/base';
import { requireRecent } from '#libs/gate';
import {
  combineEvidence,
  emptyEvidence,
  failure,
  REQUEST_LIFETIME_MS,
  type Classified,
  type Evidence,
  type ReplyBody,
} from '#libs/messages';
import { scheduleNotices, timingWarnings } from '#libs/understanding';
import { isChangeInWords, openContext, type ContextDeps, type RequestContext } from '../context/context.ts';
import { replyWithoutPeople } from '../context/people.ts';
import { basisLines, latenessNotice } from '../presenting/footnotes.ts';
import type { PlannedWrites } from '../program/run.ts';
import { usableOffers, type OfferDeps } from './offers.ts';
import { propose, type ProposalDeps } from './proposal.ts';

/**
 * The time limit for a request, counted from when work starts. If the request did not wait in a queue, the limit is
 * reached just before ingest gives up on the request.
 */
export const TIME_LIMIT_MS = REQUEST_LIFETIME_MS - 15_000;

const OUT_OF_TIME = new OpsError(
  {
    en: 'This ran out of time before it was done. Ask about fewer zones or a shorter window.',
    ko: '제한 시간 안에 끝내지 못했습니다. 대상이나 기간을 줄여서 다시 질문해 주세요.',
  },
  { code: 'out_of_time' },
);

/** A route returns a reply, or writes to propose. It returns undefined if it sent the request to another queue. */
export type RouteResult = ReplyBody | PlannedWrites | undefined;

export type Route = (context: RequestContext) => Promise<RouteResult>;

export type HandlingDeps = ContextDeps & ProposalDeps & OfferDeps;

/** The state of a request when work on it starts. Only a replay has earlier rounds and evidence. */
interface Start {
  /** When the request was made, or when its last round was approved. */
  since: string;
  rounds: number;
  evidence: Evidence;
  /** The reply for an error that ends the request. */
  failure: (error: OpsError) => ReplyBody;
}

const firstStart = ({ request }: Classified): Start => ({
  since: request.asOf,
  rounds: 0,
  evidence: emptyEvidence(request.asOf),
  failure: (error) => failure(error, request),
});

/** Runs one route to its end, within the time limit. Then it audits the calls, and replies or proposes the writes. */
export async function handleRequest(
  deps: HandlingDeps,
  classified: Classified,
  stopping: AbortSignal,
  route: Route,
  start = firstStart(classified),
): Promise<void> {
  const over = new AbortController();
  const context = openContext(deps, classified, over.signal);
  const { request, recorder, trail } = context;
  const { usage } = classified;
  const lateness = latenessNotice(request, start, deps.now());

  const outcome = await withinTimeLimit(over, stopping, async () => {
    // A change that is too old to propose is refused now, before a model is paid to write it.
    if (start.rounds === 0 && isChangeInWords(classified)) requireRecent(start.since, request, deps.now());
    return route(context);
  });

  const { method, evidence: own, usedCalls } = recorder.read();
  for (const call of own.calls) trail.add('call', call);
  const evidence = { ...combineEvidence(start.evidence, own), ...usage };
  if (lateness && method.route) evidence.notices.unshift(lateness);

  async function replyOrPropose(next: RouteResult): Promise<ReplyBody | undefined> {
    if (!next || !('steps' in next)) return next;
    return propose(deps, request, next, { ...start, method, evidence }).then(() => undefined, replyForError);
  }

  function replyForError(error: unknown): ReplyBody {
    if (stopping.aborted || !(error instanceof OpsError)) throw error;
    return start.failure(error);
  }

  async function conclude(): Promise<void> {
    const next = outcome.status === 'fulfilled' ? outcome.value : replyForError(outcome.reason);
    const unhidden = await replyOrPropose(next);
    const body = unhidden && replyWithoutPeople(context.people, unhidden);
    await context.concealer.save();
    if (!body) return;
    // A reply in a model's own words has no `data`, and its text already includes the basis lines.
    const basis = body.data === undefined ? undefined : basisLines(usedCalls, request);
    // An error that the program did not catch is the headline, so it is not repeated as a notice.
    const noted = evidence.notices.filter((notice) => notice !== body.answer.headline);
    // After a round, the card has already shown the timing notices as warnings.
    const notices = start.rounds === 0 ? [...timingNotices(classified), ...noted] : noted;
    const offers = await usableOffers(deps, request, body.offers);
    await deps.reply(request, { ...method, ...body, offers, evidence: { ...evidence, notices, basis } });
  }
  // The queue for programs has few worker slots. So a program's audit events are flushed at once, instead of holding a
  // slot until a batch fills.
  await Promise.all([conclude(), trail.flush(method.route === 'recipe' ? 'soon' : 'now')]);
}

function timingNotices({ intent, form, recipe, request: { input, language } }: Classified): string[] {
  // In "both, hourly", the word has become the form's grain, and asks for no schedule.
  if (!('text' in input) || input.form || form?.grain) return [];
  // A change recipe is chosen only if it honours all of its message's timing.
  if (intent === 'write' && recipe) return [];
  return (intent === 'write' ? timingWarnings : scheduleNotices)(input.text).map((notice) => notice[language]);
}

/**
 * Runs `work`, and aborts `over` at the time limit, when the service stops, or once the work has ended. If aborted work
 * throws, the result carries the reason for the abort.
 */
async function withinTimeLimit(
  over: AbortController,
  stopping: AbortSignal,
  work: () => Promise<RouteResult>,
): Promise<PromiseSettledResult<RouteResult>> {
  const stop = (): void => over.abort(stopping.reason);
  stopping.addEventListener('abort', stop);
  const timer = setTimeout(() => over.abort(OUT_OF_TIME), TIME_LIMIT_MS);
  try {
    return { status: 'fulfilled', value: await work() };
  } catch (error) {
    const reason: unknown = over.signal.reason ?? error;
    return { status: 'rejected', reason };
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener('abort', stop);
    over.abort(OUT_OF_TIME);
  }
}
