// The events of a timeline report, and how a change, a mitigation and a signal each become one.
import type { Locale, Phrase } from '#libs/base';
import type { Signal } from '#libs/messages';
import type { TimelineEntry } from './entry.ts';
import { exactTime } from './exact-time.ts';
import { sayWho } from './onset.ts';
import { entryOfWrite, type Mitigation } from './own-write.ts';

/** Every kind, in the order that events of the same instant are listed in. */
export const EVENT_KINDS = {
  change: { en: 'Change', ko: '변경' },
  mitigation_applied: { en: 'Mitigation applied', ko: '조치 적용' },
  mitigation_extended: { en: 'Mitigation extended', ko: '조치 연장' },
  mitigation_undone: { en: 'Mitigation undone', ko: '조치 되돌림' },
  mitigation_lifted: { en: 'Mitigation lifted', ko: '조치 해제' },
  onset: { en: 'Onset', ko: '이상 시작' },
  watch_breached: { en: 'Watch breached', ko: '감시 기준 초과' },
  watch_changed: { en: 'Watch saw a change', ko: '감시 대상 변경' },
  alert_fired: { en: 'Alert fired', ko: '알림 발생' },
  end: { en: 'Back to usual', ko: '평소 수준 회복' },
  watch_recovered: { en: 'Watch recovered', ko: '감시 정상화' },
  alert_resolved: { en: 'Alert resolved', ko: '알림 해소' },
} satisfies Record<string, Phrase>;

export type EventKind = keyof typeof EVENT_KINDS;

export interface TimelineEvent {
  /** ISO 8601. */
  at: string;
  /** Set when the time is read from a chart, and so is known only to a few minutes. */
  isEstimate?: true;
  kind: EventKind;
  /** The zone or the host, if there is one. */
  about: string | null;
  /** What happened, as short pieces of plain text in the reader's language. Any piece may hold fetched text. */
  says: string[];
  who: string | null;
}

export function oldestFirst(events: TimelineEvent[]): TimelineEvent[] {
  const kinds = Object.keys(EVENT_KINDS);
  return events.toSorted(
    (a, b) => Date.parse(a.at) - Date.parse(b.at) || kinds.indexOf(a.kind) - kinds.indexOf(b.kind),
  );
}

export function eventOfSignal({ at, kind, title, about }: Signal, { language }: Locale): TimelineEvent {
  return { at, kind, about: about ?? null, says: [title[language]], who: null };
}

/** A mitigation is among the changes too, unless it only moved an end. It is listed once, as a mitigation. */
export function eventsOfChanges(entries: TimelineEntry[], mitigations: Mitigation[], locale: Locale): TimelineEvent[] {
  const idOf = ({ at, request }: Pick<TimelineEntry, 'at' | 'request'>): string => `${request?.id} ${Date.parse(at)}`;
  const timed = new Set(mitigations.map(idOf));
  return [
    ...entries.filter((entry) => !timed.has(idOf(entry))).map((entry) => eventOfChange(entry, locale)),
    ...mitigations.map((mitigation) => eventOfMitigation(mitigation, locale)),
  ];
}

function eventOfChange(entry: TimelineEntry, { language }: Locale): TimelineEvent {
  const { at, zone, summary, target, difference } = entry;
  const says = [summary[language], target, difference?.[language]].filter((piece) => typeof piece === 'string');
  return { at, kind: 'change', about: zone, says, who: sayWho(entry, language) || null };
}

function eventOfMitigation(write: Mitigation, { language, timezone }: Locale): TimelineEvent {
  const { stage, title, endsAt } = write.timed;
  const entry = entryOfWrite({ ...write, title });
  const until = endsAt && exactTime(endsAt, timezone);
  const ending = {
    applied: until && { en: `until ${until}`, ko: `${until}까지` },
    extended: until ? { en: `until ${until}`, ko: `${until}까지` } : { en: 'made permanent', ko: '영구 적용으로 전환' },
    lifted: { en: 'its time was up', ko: '적용 시간 종료' },
    undone: undefined,
  }[stage];
  // Nobody asks for a lifting, or approves it.
  const actor = stage === 'lifted' ? { actor: null, request: { id: write.request.id } } : entry;
  return {
    at: write.at,
    kind: `mitigation_${stage}`,
    about: entry.zone,
    says: [entry.summary[language], ...(ending ? [ending[language]] : [])],
    who: sayWho(actor, language),
  };
}
