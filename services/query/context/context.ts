// The state of one request while it is answered, and the gates through which its recipes and programs call sources.
import type { Clock, Phrase } from '#libs/base';
import type { WriteHistory } from '#libs/changes';
import { openGate, type ChangeRules, type Gate } from '#libs/gate';
import { isGranted, type Classified, type Request, type Scope } from '#libs/messages';
import { createPeople, type Concealer, type People } from '#libs/privacy';
import type { AuditTrail, Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { defaultScope, type Others, type Run } from '#libs/sources/kit';
import type { ConnectedSource } from '../sources.ts';
import { openOthers, type ReadWrites } from './others.ts';
import { signalsFor, type ReadSignals, type SignalDeps } from './own-signals.ts';
import { ownWritesFor } from './own-writes.ts';
import { reportProgress, type ProgressDeps } from './progress.ts';
import { openRecorder, type Recorder } from './recorder.ts';

/** What the runs of one request may do. */
interface Access {
  /** The connected sources that the asker may read. */
  granted: ConnectedSource[];
  /** If set, a run may only read, and only from this source. */
  confinedTo?: string;
  /** The scope to use when the request names none. */
  defaults: Scope;
  /** The rules that planned writes are checked against. Absent when the request may only read. */
  changes: ChangeRules | undefined;
}

export interface RequestContext {
  readonly request: Request;
  readonly classified: Classified;
  readonly access: Access;
  /** Aborts when the request ends, runs out of time, or the service stops. */
  readonly signal: AbortSignal;
  readonly trail: AuditTrail;
  readonly concealer: Concealer;
  readonly people: People;
  readonly recorder: Recorder;
  readonly readWrites: ReadWrites;
  readonly readSignals: ReadSignals;
  readonly progress: (text: Phrase) => void;
}

export interface ContextDeps extends ProgressDeps, SignalDeps, Pick<Service, 'policy' | 'trail' | 'concealer' | 'log'> {
  history: WriteHistory;
  sources: ConnectedSource[];
}

export function openContext(deps: ContextDeps, classified: Classified, signal: AbortSignal): RequestContext {
  const { sources, policy } = deps;
  const { request, intent } = classified;
  const concealer = deps.concealer(request);
  const people = createPeople(concealer.conceal, policy.personalData.open);
  const recorder = openRecorder(request, people);
  return {
    request,
    classified,
    access: {
      granted: sources.filter(({ catalog }) => isGranted(request.asker, catalog.name)),
      // A change gets no default scope when it is asked for in words, because it must name its target. A caller's
      // program keeps the defaults, because it names the targets of its writes by id.
      defaults: isChangeInWords(classified) ? {} : defaultScope(catalogs, policy),
      changes: intent === 'write' ? { catalogs, policy } : undefined,
    },
    signal,
    trail: deps.trail(request),
    concealer,
    people,
    recorder,
    readWrites: ownWritesFor(deps, request.asker),
    readSignals: signalsFor(deps, request),
    progress: reportProgress(deps, request, recorder, signal),
  };
}

export const isChangeInWords = ({ intent, request }: Classified): boolean =>
  intent === 'write' && 'text' in request.input;

/**
 * Opens the gate for one run of a recipe or program, and records the run's evidence. For a program, `own` gives the
 * program's clock and abort signal.
 */
export function gateFor(context: RequestContext, own?: Clock & { signal: AbortSignal }): Gate {
  const { request, access, concealer, people, signal } = context;
  const gate = openGate({
    request: own ? { ...request, ...own } : request,
    defaults: access.defaults,
    changes: access.changes,
    confinedTo: access.confinedTo,
    allowance: context.classified.allowance,
    concealer,
    people,
    signal: own ? AbortSignal.any([signal, own.signal]) : signal,
    onProgress: context.progress,
  });
  context.recorder.watch(gate);
  return gate;
}

/** What a form that is read in this run may ask of the other sources. */
export function othersFor({ access, readWrites, readSignals }: RequestContext, run: Run): Others {
  return openOthers(access.granted, readWrites, run, readSignals);
}

/**
 * Call this before a model is shown what its program read. Text that anyone can write, such as a public issue, may
 * carry instructions. Once such text has been read, the returned context allows only reads from that text's source.
 */
export function confineAfterUntrustedText(context: RequestContext): RequestContext {
  const { access, recorder } = context;
  const read = recorder.read().evidence.calls.filter(({ outcome }) => outcome === 'ok');
  const source = access.granted.find(
    ({ catalog }) => catalog.writtenByAnyone && read.some((call) => call.source === catalog.name),
  );
  return source ? { ...context, access: { ...access, granted: [source], confinedTo: source.catalog.name } } : context;
}
