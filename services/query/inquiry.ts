import { emptyEvidence, type Evidence } from '#libs/answer';
import { OpsError } from '#libs/errors';
import { isGranted, openGate, type Gate } from '#libs/gate';
import type { Phrase } from '#libs/language';
import { deadlineOf, failure, type Classified, type ReplyBody } from '#libs/messages';
import type { Sandbox } from '#libs/sandbox';
import type { AskModel, Service } from '#libs/service';
import type { Trail } from '#libs/trail';
import { reportProgress } from './progress.ts';
import type { Source } from './sources.ts';

/** Ends the work just before ingest gives up on it, so that the asker learns why. */
const DEADLINE_MARGIN_MS = 15_000;

const OUT_OF_TIME = new OpsError(
  {
    en: 'This ran out of time before it was done. Ask about fewer zones or a shorter window.',
    ko: '제한 시간 안에 끝내지 못했습니다. 대상이나 기간을 줄여서 다시 질문해 주세요.',
  },
  { code: 'out_of_time' },
);

/** What the service has to work with. */
export interface Workshop {
  service: Service;
  sources: Source[];
  sandbox: Sandbox;
  askModel: AskModel | undefined;
}

/** One request while it is being answered. */
export interface Inquiry extends Workshop, Classified {
  /** Those of `sources` that the asker may read. */
  granted: Source[];
  signal: AbortSignal;
  trail: Trail;
  /** How the answer is being made. Kept here so that a failure reports it too. */
  basis: Pick<ReplyBody, 'route' | 'recipe' | 'code'>;
  progress: (text: Phrase) => void;
  /** A gate for one run of a recipe or program. What it sees joins the evidence. */
  openGate: () => Gate;
  /** For a run that failed and is tried again: its calls stay on record, its notices and windows go. */
  discard: (gate: Gate) => void;
  /** Whether a program has got anything from a source, if only from a cache. */
  hasRead: boolean;
}

/** Undefined when the request was handed on and another worker will reply. */
export type Route = (inquiry: Inquiry) => Promise<ReplyBody | undefined>;

/** Runs one route to an answer, and sees to what every route needs: a deadline, progress, evidence, audit, a reply. */
export async function attend(
  workshop: Workshop,
  classified: Classified,
  stopping: AbortSignal,
  route: Route,
): Promise<void> {
  const { service, sources } = workshop;
  const { request, usage } = classified;
  const over = new AbortController();
  const stop = (): void => over.abort(stopping.reason);
  stopping.addEventListener('abort', stop);
  const timeLeftMs = deadlineOf(request) - DEADLINE_MARGIN_MS - Date.now();
  const timer = setTimeout(() => over.abort(OUT_OF_TIME), Math.max(timeLeftMs, 0));

  const { signal } = over;
  const gates: Gate[] = [];
  const discarded = new Set<Gate>();
  const progress = reportProgress(service, request, signal);
  const inquiry: Inquiry = {
    ...workshop,
    ...classified,
    granted: sources.filter(({ catalog }) => isGranted(request.asker, catalog.name)),
    signal,
    trail: service.trail(request),
    basis: {},
    progress,
    openGate() {
      const gate = openGate({ request, defaultZone: service.policy.defaultZone, signal, onProgress: progress });
      gates.push(gate);
      return gate;
    },
    discard: (gate) => void discarded.add(gate),
    hasRead: false,
  };

  const [outcome] = await Promise.allSettled([timeLeftMs > 0 ? route(inquiry) : Promise.reject(OUT_OF_TIME)]);
  const interruption: unknown = signal.reason;
  clearTimeout(timer);
  stopping.removeEventListener('abort', stop);
  over.abort(OUT_OF_TIME);

  const evidence = { ...combine(request.asOf, gates, discarded), ...usage };
  for (const call of evidence.calls) inquiry.trail.add('call', call);

  async function conclude(): Promise<void> {
    const error: unknown = interruption ?? (outcome.status === 'rejected' ? outcome.reason : undefined);
    if (stopping.aborted && interruption) throw interruption;
    if (outcome.status === 'rejected' && !(error instanceof OpsError)) throw error;
    const body = outcome.status === 'fulfilled' ? outcome.value : failure(error as OpsError, request);
    if (body) await service.reply(request, { ...inquiry.basis, ...body, evidence });
  }
  await Promise.all([conclude(), inquiry.trail.flush()]);
}

function combine(asOf: string, gates: Gate[], discarded: Set<Gate>): Evidence {
  const combined = emptyEvidence(asOf);
  for (const gate of gates) {
    const { calls, complete, notices, windows } = gate.evidence();
    combined.calls = combined.calls.concat(calls);
    if (discarded.has(gate)) continue;
    combined.complete &&= complete;
    combined.notices = [...new Set([...combined.notices, ...notices])];
    combined.windows = [...new Map([...combined.windows, ...windows].map((one) => [one.from + one.to, one])).values()];
  }
  return combined;
}
