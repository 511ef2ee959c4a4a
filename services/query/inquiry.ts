import type { Clock, Phrase } from '#libs/base';
import { openGate, type Gate } from '#libs/gate';
import { isGranted, type Classified, type Scope } from '#libs/messages';
import type { AskModel } from '#libs/model';
import { createPeople, type Concealer, type People } from '#libs/privacy';
import type { Service, AuditTrail } from '#libs/runtime';
import type { Sandbox } from '#libs/sandbox';
import { catalogs } from '#libs/sources';
import { defaultScope } from '#libs/sources/kit';
import type { Examples, RecipeStore } from '#libs/team';
import { openLogbook, type Logbook } from './logbook.ts';
import { reportProgress } from './progress.ts';
import type { ConnectedSource } from './sources.ts';

/** What the service has to work with. */
export interface Workshop {
  service: Service;
  sources: ConnectedSource[];
  sandbox: Sandbox;
  askModel: AskModel | undefined;
  /** The team's glossary and guidance. */
  notes: string;
  recipeStore: RecipeStore;
  examples: Examples;
}

/** One request while it is being answered. What happens meanwhile goes into its `logbook`. */
export interface Inquiry extends Readonly<Workshop>, Readonly<Classified> {
  /** Those of `sources` that the asker may read. */
  readonly granted: ConnectedSource[];
  /** The one source that its runs may reach, and only to read. */
  readonly confinedTo?: string;
  readonly defaults: Scope;
  readonly signal: AbortSignal;
  readonly trail: AuditTrail;
  readonly concealer: Concealer;
  readonly people: People;
  readonly logbook: Logbook;
  readonly progress: (text: Phrase) => void;
}

export function openInquiry(workshop: Workshop, classified: Classified, signal: AbortSignal): Inquiry {
  const { service, sources } = workshop;
  const { request } = classified;
  const concealer = service.concealer(request);
  const people = createPeople(concealer.conceal, service.policy.personalData.open);
  const logbook = openLogbook(request, people);
  return {
    ...workshop,
    ...classified,
    granted: sources.filter(({ catalog }) => isGranted(request.asker, catalog.name)),
    // A change asked for in words must name its target. A caller's program names what it writes by id.
    defaults: isChangeInWords(classified) ? {} : defaultScope(catalogs, service.policy),
    signal,
    trail: service.trail(request),
    concealer,
    people,
    logbook,
    progress: reportProgress(service, request, logbook, signal),
  };
}

export const isChangeInWords = ({ intent, request }: Classified): boolean =>
  intent === 'write' && 'text' in request.input;

/** A gate for one run of a recipe or program. What it sees joins the logbook. */
export function gateFor(inquiry: Inquiry, own?: Clock & { signal: AbortSignal }): Gate {
  const { service, request, intent, defaults, confinedTo, concealer, people, signal } = inquiry;
  const gate = openGate({
    request: own ? { ...request, ...own } : request,
    defaults,
    changes: intent === 'write' ? { catalogs, policy: service.policy } : undefined,
    confinedTo,
    concealer,
    people,
    signal: own ? AbortSignal.any([signal, own.signal]) : signal,
    onProgress: inquiry.progress,
  });
  inquiry.logbook.watch(gate);
  return gate;
}

/** The inquiry once a model is shown what was read: text that anyone may write confines it to that text's source. */
export function confined(inquiry: Inquiry): Inquiry {
  const read = inquiry.logbook.read().evidence.calls.filter(({ outcome }) => outcome === 'ok');
  const source = inquiry.sources.find(
    ({ catalog }) => catalog.writtenByAnyone && read.some((call) => call.source === catalog.name),
  );
  return source ? { ...inquiry, granted: [source], confinedTo: source.catalog.name } : inquiry;
}
