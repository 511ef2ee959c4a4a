import { OpsError } from '#libs/base';
import { requireRecent } from '#libs/gate';
import {
  combineEvidence,
  emptyEvidence,
  failure,
  LIFETIME_MS,
  type Classified,
  type Evidence,
  type ReplyBody,
} from '#libs/messages';
import { scheduleNotices, timingWarnings } from '#libs/understanding';
import { basisLines } from './basis.ts';
import { isChangeInWords, openInquiry, type Inquiry, type Workshop } from './inquiry.ts';
import { latenessOf } from './lateness.ts';
import { replyWithoutPeople } from './people.ts';
import type { Plan } from './program/run.ts';
import { propose } from './proposal.ts';

/** Counted from when work starts. For a request that did not wait, it ends just before ingest gives up on it. */
export const TIME_LIMIT_MS = LIFETIME_MS - 15_000;

const OUT_OF_TIME = new OpsError(
  {
    en: 'This ran out of time before it was done. Ask about fewer zones or a shorter window.',
    ko: '제한 시간 안에 끝내지 못했습니다. 대상이나 기간을 줄여서 다시 질문해 주세요.',
  },
  { code: 'out_of_time' },
);

/** Undefined when the request was handed on and another worker will reply. */
type Outcome = ReplyBody | Plan | undefined;

/** Where a request stands when work on it starts. A replay has rounds behind it. */
interface Start {
  /** When a person last wanted it: the asking, or the approval of the last round. */
  since: string;
  rounds: number;
  evidence: Evidence;
  failure: (error: OpsError) => ReplyBody;
}

const afresh = ({ request }: Classified): Start => ({
  since: request.asOf,
  rounds: 0,
  evidence: emptyEvidence(request.asOf),
  failure: (error) => failure(error, request),
});

/** Runs one route to its end, and sees to what every route needs: a time limit, evidence, audit, a reply. */
export async function attend(
  workshop: Workshop,
  classified: Classified,
  stopping: AbortSignal,
  route: (inquiry: Inquiry) => Promise<Outcome>,
  start = afresh(classified),
): Promise<void> {
  const over = new AbortController();
  const inquiry = openInquiry(workshop, classified, over.signal);
  const { service, request, usage, logbook, trail } = inquiry;
  const lateness = latenessOf(request, start, service.now());

  const outcome = await inTime(over, stopping, async () => {
    // No model is paid to write a change that could not be proposed.
    if (start.rounds === 0 && isChangeInWords(classified)) requireRecent(start.since, request, service.now());
    return route(inquiry);
  });

  const { method, evidence: own, standingCalls } = logbook.read();
  for (const call of own.calls) trail.add('call', call);
  const evidence = { ...combineEvidence(start.evidence, own), ...usage };
  if (lateness && method.route) evidence.notices.unshift(lateness);

  async function bodyOf(next: Outcome): Promise<ReplyBody | undefined> {
    if (!next || !('steps' in next)) return next;
    return propose(service, request, next, { ...start, method, evidence }).then(() => undefined, explain);
  }

  function explain(error: unknown): ReplyBody {
    if (stopping.aborted || !(error instanceof OpsError)) throw error;
    return start.failure(error);
  }

  async function conclude(): Promise<void> {
    const next = outcome.status === 'fulfilled' ? outcome.value : explain(outcome.reason);
    const told = await bodyOf(next);
    const body = told && replyWithoutPeople(inquiry.people, told);
    await inquiry.concealer.save();
    if (!body) return;
    // A diagnosis has its basis in its text; a result has it underneath.
    const basis = body.data === undefined ? undefined : basisLines(standingCalls, request);
    // An error that a program did not catch is its headline already.
    const noted = evidence.notices.filter((notice) => notice !== body.answer.headline);
    // A card has the same among its warnings.
    const notices = start.rounds === 0 ? [...timingNotices(classified), ...noted] : noted;
    await service.reply(request, { ...method, ...body, evidence: { ...evidence, notices, basis } });
  }
  // Programs have few places, so they do not keep one while events gather.
  await Promise.all([conclude(), trail.flush(method.route === 'recipe' ? 'soon' : 'now')]);
}

function timingNotices({ intent, request: { input, language } }: Classified): string[] {
  if (!('text' in input)) return [];
  return (intent === 'write' ? timingWarnings : scheduleNotices)(input.text).map((notice) => notice[language]);
}

/** Aborts `over` at the time limit, when the service stops, or once the work has ended. Work that was cut says why. */
async function inTime(
  over: AbortController,
  stopping: AbortSignal,
  work: () => Promise<Outcome>,
): Promise<PromiseSettledResult<Outcome>> {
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
