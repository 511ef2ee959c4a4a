import { combineEvidence, emptyEvidence, type Evidence } from '#libs/answer';
import type { Concealer } from '#libs/concealer';
import { catalogs } from '#libs/connectors';
import { OpsError } from '#libs/errors';
import type { Examples } from '#libs/examples';
import { openGate, type Gate } from '#libs/gate';
import type { Phrase } from '#libs/language';
import { deadlineOf, failure, isGranted, type Classified, type ReplyBody, type Step } from '#libs/messages';
import type { Sandbox } from '#libs/sandbox';
import type { AskModel, Service } from '#libs/service';
import type { Shelf } from '#libs/team';
import type { Clock } from '#libs/time';
import type { Trail } from '#libs/trail';
import { basisLines } from './basis.ts';
import type { Program } from './program.ts';
import { reportProgress } from './progress.ts';
import { propose } from './proposal.ts';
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
  /** The team's glossary and guidance. */
  notes: string;
  shelf: Shelf;
  examples: Examples;
}

/** One request while it is being answered. */
export interface Inquiry extends Workshop, Classified {
  /** Those of `sources` that the asker may read. */
  granted: Source[];
  defaultZone: string | undefined;
  signal: AbortSignal;
  trail: Trail;
  /** How the answer is being made. Kept here so that a failure reports it too. */
  basis: Pick<ReplyBody, 'route' | 'recipe' | 'programs'>;
  progress: (text: Phrase) => void;
  /** A gate for one run of a recipe or program. What it sees joins the evidence. */
  openGate: (own?: Clock & { signal: AbortSignal }) => Gate;
  /** For a run that failed and is tried again: its calls stay on record, its notices and windows go. */
  discard: (gate: Gate) => void;
  /** Call before a model is shown what was read. Text that anyone may write confines every later run to its source. */
  confine: () => void;
  /** The sources and SQL behind what has been read so far. */
  basisLines: () => string[];
  /** Whether a program has got anything from a source, if only from a cache. */
  hasRead: boolean;
}

/** Writes for a person to decide on, and the program to go on with once they are applied. */
export interface Plan {
  steps: Step[];
  program?: Program;
  unfinished: boolean;
}

/** Undefined when the request was handed on and another worker will reply. */
export type Route = (inquiry: Inquiry) => Promise<ReplyBody | Plan | undefined>;

/** Where a request stands when work on it starts. A replay starts later, with rounds behind it. */
export interface Start {
  at: string;
  rounds: number;
  evidence: Evidence;
  failure: (error: OpsError) => ReplyBody;
}

const afresh = ({ request }: Classified): Start => ({
  at: request.asOf,
  rounds: 0,
  evidence: emptyEvidence(request.asOf),
  failure: (error) => failure(error, request),
});

/** Runs one route to its end, and sees to what every route needs: a deadline, progress, evidence, audit, a reply. */
export async function attend(
  workshop: Workshop,
  classified: Classified,
  stopping: AbortSignal,
  route: Route,
  start = afresh(classified),
): Promise<void> {
  const { service } = workshop;
  const { request, usage } = classified;
  const over = new AbortController();
  const stop = (): void => over.abort(stopping.reason);
  stopping.addEventListener('abort', stop);
  const timeLeftMs = deadlineOf(start.at) - DEADLINE_MARGIN_MS - Date.now();
  const timer = setTimeout(() => over.abort(OUT_OF_TIME), Math.max(timeLeftMs, 0));

  const concealer = service.concealer(request);
  const { inquiry, seen } = openInquiry(workshop, classified, concealer, over.signal);
  const [outcome] = await Promise.allSettled([timeLeftMs > 0 ? route(inquiry) : Promise.reject(OUT_OF_TIME)]);
  const interruption: unknown = over.signal.reason;
  clearTimeout(timer);
  stopping.removeEventListener('abort', stop);
  over.abort(OUT_OF_TIME);

  const own = seen();
  for (const call of own.flatMap(({ calls }) => calls)) inquiry.trail.add('call', call);
  const evidence = { ...combineEvidence(start.evidence, ...own), ...usage };

  function conclusion(): ReplyBody | Plan | undefined {
    if (outcome.status === 'fulfilled') return outcome.value;
    const error: unknown = interruption ?? outcome.reason;
    if (stopping.aborted || !(error instanceof OpsError)) throw error;
    return start.failure(error);
  }

  async function conclude(): Promise<void> {
    const next = conclusion();
    await concealer.save();
    const body = next && 'steps' in next ? await propose(inquiry, next, start, evidence) : next;
    if (!body) return;
    // A diagnosis has its basis in its text; a result has it underneath.
    const basis = body.data === undefined ? undefined : inquiry.basisLines();
    await service.reply(request, { ...inquiry.basis, ...body, evidence: { ...evidence, basis } });
  }
  await Promise.all([conclude(), inquiry.trail.flush('soon')]);
}

function openInquiry(
  workshop: Workshop,
  classified: Classified,
  concealer: Concealer,
  signal: AbortSignal,
): { inquiry: Inquiry; seen: () => Evidence[] } {
  const { service, sources } = workshop;
  const { request, intent } = classified;
  const { policy } = service;
  const gates: Gate[] = [];
  const discarded = new Set<Gate>();
  let confinedTo: string | undefined;
  const progress = reportProgress(service, request, signal);
  const changes = intent === 'write' ? { catalogs, policy } : undefined;
  // A change asked for in words must name its zone. A caller's program names what it writes by id.
  const defaultZone = changes && 'text' in request.input ? undefined : policy.defaultZone;

  const inquiry: Inquiry = {
    ...workshop,
    ...classified,
    granted: sources.filter(({ catalog }) => isGranted(request.asker, catalog.name)),
    defaultZone,
    signal,
    trail: service.trail(request),
    basis: {},
    progress,
    openGate(own) {
      const either = own ? AbortSignal.any([signal, own.signal]) : signal;
      const gate = openGate({
        request: { ...request, ...own },
        defaultZone,
        changes,
        confinedTo,
        concealer,
        signal: either,
        onProgress: progress,
      });
      gates.push(gate);
      return gate;
    },
    discard: (gate) => void discarded.add(gate),
    confine() {
      const read = gates.flatMap((gate) => gate.evidence().calls).filter(({ outcome }) => outcome === 'ok');
      const source = sources.find(
        ({ catalog }) => catalog.writtenByAnyone && read.some((call) => call.source === catalog.name),
      );
      if (source) [confinedTo, inquiry.granted] = [source.catalog.name, [source]];
    },
    basisLines: () =>
      basisLines(
        gates.flatMap((gate) => (discarded.has(gate) ? [] : gate.evidence().calls)),
        request,
      ),
    hasRead: false,
  };
  const evidenceOf = (gate: Gate): Evidence =>
    discarded.has(gate) ? { ...emptyEvidence(request.asOf), calls: gate.evidence().calls } : gate.evidence();
  return { inquiry, seen: () => gates.map(evidenceOf) };
}
