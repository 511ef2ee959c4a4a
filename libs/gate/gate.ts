import { clipBetweenValues, OpsError, type Phrase, type Window } from '#libs/base';
import {
  isGranted,
  type Allowance,
  type SourceCall,
  type Evidence,
  type Link,
  type Request,
  type Scope,
} from '#libs/messages';
import type { Concealer, People } from '#libs/privacy';
import type { Run, CallClass } from '#libs/sources/kit';
import { openRound, type ChangeRules } from './round.ts';

export const MAX_CALLS = 10_000;
const MAX_NOTICES = 30;
const MAX_SUMMARY_CHARS = 2_000;

export interface GateOptions {
  request: Pick<Request, 'asOf' | 'asker' | 'language' | 'timezone' | 'readOnly'>;
  defaults?: Scope | undefined;
  /** The rules that planned writes are checked against. Absent for a request that may only read. */
  changes?: ChangeRules | undefined;
  /** If set, the run may only read, and only from this source. */
  confinedTo?: string | undefined;
  allowance?: Allowance | undefined;
  concealer: Pick<Concealer, 'conceal' | 'reveal'>;
  /** Marks people's names and addresses in fetched data. Absent when no fetched data leaves the run. */
  people?: Pick<People, 'mark'>;
  signal: AbortSignal;
  onProgress: (text: Phrase) => void;
}

export interface Gate {
  run: Run;
  /** Returns the evidence of the run so far. A call that is still in flight counts as failed. */
  evidence: () => Evidence;
  /** Whether a call threw `Pause` because it depends on a planned write. True even if a recipe caught the `Pause`. */
  isPaused: () => boolean;
}

/** Opens the gate for one run of a recipe or program. The gate checks and records every call to a source. */
export function openGate({
  request,
  defaults = {},
  confinedTo,
  allowance,
  concealer,
  people,
  signal,
  onProgress,
  ...options
}: GateOptions): Gate {
  const changes = confinedTo === undefined && !request.readOnly ? options.changes : undefined;
  const { asOf, asker, language, timezone } = request;
  const calls: SourceCall[] = [];
  const windows = new Map<string, Window>();
  const links: Link[] = [];
  const leads = new Set<string>();
  const gaps = new Set<string>();
  const remarks = new Set<string>();
  const personalSources = new Set<string>();
  const round = openRound(changes);

  function requireGrant(source: string): void {
    if (!isGranted(asker, source)) throw notGranted(source);
    if (confinedTo !== undefined && source !== confinedTo) throw confined(confinedTo);
    if (asker.personalSources?.includes(source)) personalSources.add(source);
  }

  /** Records a call as refused, then checks the grant. The caller changes the outcome if the call goes ahead. */
  function admit(target: Pick<SourceCall, 'source' | 'instance'>, summary: string): SourceCall {
    signal.throwIfAborted();
    if (calls.length >= MAX_CALLS) throw tooManyCalls();
    const call: SourceCall = {
      ...target,
      summary: clipBetweenValues(summary, MAX_SUMMARY_CHARS),
      outcome: 'refused',
      ms: 0,
    };
    calls.push(call);
    requireGrant(target.source);
    return call;
  }

  /** Adds a notice, unless the run is over or paused. Calls then fail by design, which is not worth a notice. */
  function note(notes: Set<string>, text: Phrase): void {
    if (!signal.aborted && !round.isPaused()) notes.add(text[language]);
  }

  const run: Run = {
    asOf,
    timezone,
    language,
    signal,
    defaults,
    person: asker.person,
    allowance,
    requireGrant,
    async pass(target, callClass, send) {
      if (callClass.class === 'read') round.beforeRead(target, callClass.resource);
      const call = admit(target, callClass.summary);
      if (callClass.class !== 'read') throw refusedCall(callClass);

      call.outcome = 'failed';
      if (allowance) call.cost = callClass.cost;
      const started = performance.now();
      try {
        const result = await send(callClass.read);
        call.outcome = 'ok';
        return result;
      } finally {
        call.ms = Math.round(performance.now() - started);
      }
    },
    reuse(target, summary) {
      admit(target, summary).outcome = 'reused';
    },
    pauseIfAffected: (target, resource) => round.beforeRead(target, resource),
    requireChanges(attempt) {
      if (attempt && !changes) admit(attempt, attempt.summary);
      if (confinedTo !== undefined) throw confined(confinedTo);
      round.requireChanges();
    },
    plan(target, change) {
      round.beforeWrite(target, change);
      const call = admit(target, change.summary);
      const planned = round.add(target, change);
      call.outcome = 'planned';
      return planned;
    },
    conceal: (value) => concealer.conceal(value),
    reveal: concealer.reveal,
    markPeople: (json, path) => people?.mark(json, path),
    link: (link) => void links.push(link),
    notice: (text, place) => note(place === 'first' ? leads : remarks, text),
    incomplete: (text) => note(gaps, text),
    window: (window) => void windows.set(`${window.from}/${window.to}`, window),
    progress: onProgress,
  };

  function notices(): string[] {
    const all = [...leads.union(gaps).union(remarks)];
    const more = all.length - MAX_NOTICES;
    if (more <= 0) return all;
    return [...all.slice(0, MAX_NOTICES), { en: `${more} more notices.`, ko: `알림 ${more}건 더 있음.` }[language]];
  }

  return {
    run,
    isPaused: round.isPaused,
    evidence: () => ({
      asOf,
      complete: gaps.size === 0,
      calls: calls.map((call) => ({ ...call })),
      windows: joinWindows(windows.values()),
      links,
      ...(personalSources.size > 0 && { personalSources: [...personalSources] }),
      modelCalls: 0,
      tokens: 0,
      notices: notices(),
    }),
  };
}

/** Joins adjacent time windows, since a source may have split a window into pieces. Overlapping windows stay apart. */
function joinWindows(windows: Iterable<Window>): Window[] {
  const joined: Window[] = [];
  const sorted = [...windows].sort((a, b) => Date.parse(a.from) - Date.parse(b.from));
  for (const window of sorted) {
    const before = joined.find(({ to }) => Date.parse(to) === Date.parse(window.from));
    if (before) before.to = window.to;
    else joined.push({ ...window });
  }
  return [...new Map(joined.map((window) => [`${window.from}/${window.to}`, window])).values()];
}

function refusedCall(callClass: Exclude<CallClass<unknown>, { class: 'read' }>): OpsError {
  return callClass.malformed
    ? new OpsError(callClass.reason, { code: 'call_malformed' })
    : new OpsError(callClass.reason, { code: 'call_forbidden', failure: 'refused' });
}

function notGranted(source: string): OpsError {
  return new OpsError(
    {
      en: `You are not granted ${source}. Ask an admin to grant it to you, this channel or this key.`,
      ko: `${source} 조회 권한이 없습니다. 관리자에게 본인, 이 채널 또는 이 키에 권한을 부여해 달라고 요청하세요.`,
    },
    { code: 'not_granted', failure: 'refused' },
  );
}

function confined(source: string): OpsError {
  return new OpsError(
    {
      en: `After reading text in ${source}, which anyone may have written, the model tried to change something or to reach another source. Nothing was changed. If you want that, ask for it in a message of its own.`,
      ko: `누구나 쓸 수 있는 ${source}의 글을 읽은 모델이 변경이나 다른 소스 조회를 시도했습니다. 아무것도 변경하지 않았습니다. 원하는 작업이라면 별도 메시지로 요청해 주세요.`,
    },
    { code: 'confined', failure: 'refused' },
  );
}

function tooManyCalls(): OpsError {
  const limit = MAX_CALLS.toLocaleString('en');
  return new OpsError(
    {
      en: `One request may make ${limit} API calls, and this one needs more. Narrow the question.`,
      ko: `요청 하나는 API를 ${limit}회까지 호출할 수 있는데 이를 넘었습니다. 질문 범위를 좁혀 주세요.`,
    },
    { code: 'too_many_calls' },
  );
}
