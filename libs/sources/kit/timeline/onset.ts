// Lays changes beside the onset of a symptom. Nearness in time is all that is known, so nothing here says "caused".
import { counted, type Language, type Phrase } from '#libs/base';
import { buildTable, type Table } from '#libs/messages';
import type { TimelineEntry } from './entry.ts';

const MINUTE_MS = 60_000;
const MINUTES_PER_DAY = 24 * 60;

/** An onset is known to the minute at best, so a change within that minute counts as before it. */
const minutesAfter = (at: string, onset: string): number =>
  Math.floor(Date.parse(at) / MINUTE_MS) - Math.floor(Date.parse(onset) / MINUTE_MS);

/** Puts the changes before the onset first and those after it last, and in each part the nearest first. */
export function nearestFirst<Entry extends { at: string }>(entries: Entry[], onset: string): Entry[] {
  const oldestFirst = entries.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const before = oldestFirst.filter(({ at }) => minutesAfter(at, onset) <= 0);
  return [...before.toReversed(), ...oldestFirst.slice(before.length)];
}

/** What was done, and to what. The title of one of opsgate's own changes already names its target. */
export function sayChange({ summary, target }: TimelineEntry, language: Language): string {
  const done = summary[language];
  return !target || done.split(/[^\w.*-]+/).includes(target) ? done : `${done} ${target}`;
}

/** Says how far a time is from the onset, as in "3 minutes before". */
export function sayDistance(at: string, onset: string): Phrase {
  const minutes = minutesAfter(at, onset);
  if (minutes === 0) return { en: 'in the same minute', ko: '같은 시각' };
  const { en, ko } = sayLength(Math.abs(minutes));
  return minutes < 0 ? { en: `${en} before`, ko: `${ko} 전` } : { en: `${en} after`, ko: `${ko} 후` };
}

function sayLength(minutes: number): Phrase {
  const inUnits = (size: number, en: string, ko: string): Phrase => {
    const amount = Math.round(minutes / size);
    return { en: counted(amount, en), ko: `${amount}${ko}` };
  };
  if (minutes < 120) return inUnits(1, 'minute', '분');
  return minutes < 2 * MINUTES_PER_DAY ? inUnits(60, 'hour', '시간') : inUnits(MINUTES_PER_DAY, 'day', '일');
}

/** Says who made a change. For one of opsgate's own, that is who asked for it and who approved it. */
export function sayWho({ actor, request }: Pick<TimelineEntry, 'actor' | 'request'>, language: Language): string {
  if (!request) return actor ?? '';
  const { id, approver } = request;
  if (!approver) return { en: `opsgate (request ${id})`, ko: `opsgate (요청 ID ${id})` }[language];
  return {
    en: `${actor} through opsgate (approved by ${approver}, request ${id})`,
    ko: `${actor}, opsgate로 요청 (승인 ${approver}, 요청 ID ${id})`,
  }[language];
}

/** Makes a table of the entries, in the order given. With an onset, each row says how far from it the change was. */
export function timelineTable(entries: TimelineEntry[], language: Language, onset?: string): Table {
  const columns: Parameters<typeof buildTable<TimelineEntry>>[1] = [
    [{ en: 'Time', ko: '시각' }, ({ at }) => at, 'time'],
    [{ en: 'From the onset', ko: '증상 시작 기준' }, ({ at }) => onset && sayDistance(at, onset)[language]],
    [{ en: 'Who', ko: '수행자' }, (entry) => sayWho(entry, language)],
    [{ en: 'What was done', ko: '한 일' }, ({ summary }) => summary[language]],
    [{ en: 'Target', ko: '대상' }, ({ target }) => target],
    [{ en: 'Change', ko: '변경 내용' }, ({ difference }) => difference?.[language]],
    [{ en: 'Zone', ko: '존' }, ({ zone }) => (entries.some((other) => other.zone !== zone) ? zone : null)],
  ];
  const filled = columns.filter(([, cell, kind]) => kind === 'time' || entries.some((entry) => cell(entry)));
  return { title: { en: 'What changed', ko: '변경 사항' }[language], ...buildTable(entries, filled, language) };
}
