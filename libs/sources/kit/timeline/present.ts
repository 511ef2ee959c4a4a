// Puts a timeline report in words. It gives the order of events, and never says that one caused another.
import { formatWindow, type Language, type Locale, type Phrase } from '#libs/base';
import { buildTable, formatCount, type Answer, type Table } from '#libs/messages';
import { EVENT_KINDS, type EventKind, type TimelineEvent } from './event.ts';
import { timeOf } from './exact-time.ts';
import { toMarkdown } from './markdown.ts';
import type { TimelineReport } from './report.ts';

/** How the summary counts one event of a kind in English, and several. */
const COUNTED: Record<EventKind, [one: string, several: string]> = {
  alert_fired: ['alert fired', 'alerts fired'],
  alert_resolved: ['alert resolved', 'alerts resolved'],
  watch_breached: ['watch breach', 'watch breaches'],
  watch_recovered: ['watch recovery', 'watch recoveries'],
  watch_changed: ['change seen by a watch', 'changes seen by watches'],
  onset: ['onset of unusual traffic', 'onsets of unusual traffic'],
  end: ['return to usual', 'returns to usual'],
  change: ['change', 'changes'],
  mitigation_applied: ['mitigation applied', 'mitigations applied'],
  mitigation_extended: ['mitigation extended', 'mitigations extended'],
  mitigation_undone: ['mitigation undone', 'mitigations undone'],
  mitigation_lifted: ['mitigation lifted', 'mitigations lifted'],
};

const NOTHING = {
  read: { en: 'No event was found in what could be read.', ko: '조회할 수 있었던 범위에서는 찾은 일이 없습니다.' },
  new: { en: 'No new event was found in this period.', ko: '이 기간에 새로 일어난 일은 찾지 못했습니다.' },
  atAll: {
    en: 'No alert, watch breach, unusual traffic or change was found.',
    ko: '알림, 감시 기준 초과, 트래픽 이상, 변경 모두 없었습니다.',
  },
};
const ESTIMATES = {
  en: 'A time with ≈ is read from the traffic, and is good to a few minutes.',
  ko: '≈가 붙은 시각은 트래픽에서 추정한 것으로, 몇 분의 오차가 있습니다.',
};
const GRANTED_ONLY = {
  en: 'Only what the asker is granted is listed. The order of events does not show their cause.',
  ko: '질문한 사람에게 권한이 있는 내용만 담았습니다. 일어난 순서가 원인을 뜻하지는 않습니다.',
};

export function presentTimeline(
  report: TimelineReport,
  locale: Locale,
): Answer & { file: NonNullable<Answer['file']> } {
  const { language, timezone } = locale;
  const { place, events } = report;
  const summary = summarize(report)[language];
  const remarks = report.remarks.map((remark) => remark[language]);
  const notes = [...(events.some(({ isEstimate }) => isEstimate) ? [ESTIMATES] : []), GRANTED_ONLY].map(
    (note) => note[language],
  );
  const tablesWith = (time: (event: TimelineEvent) => string): Table[] =>
    events.length > 0 ? [tableOf(events, time, language)] : [];
  return {
    headline: `${place[language]}: ${summary}`,
    paragraphs: [...remarks, notes.join(' ')],
    facts: [{ label: { en: 'Period', ko: '기간' }[language], value: formatWindow(report.window, timezone) }],
    tables: tablesWith((event) => timeOf(event, timezone)),
    exported: tablesWith(({ at }) => at),
    file: { name: 'timeline.md', content: toMarkdown(report, summary, [...remarks, ...notes], locale) },
  };
}

function summarize({ events, gaps, remarks }: TimelineReport): Phrase {
  if (events.length === 0) return NOTHING[gaps.length > 0 ? 'read' : remarks.length > 0 ? 'new' : 'atAll'];
  const counts = (Object.keys(COUNTED) as EventKind[])
    .map((kind) => ({ kind, count: events.filter((event) => event.kind === kind).length }))
    .filter(({ count }) => count > 0);
  const en = counts.map(({ kind, count }) => `${formatCount(count)} ${COUNTED[kind][count === 1 ? 0 : 1]}`);
  const ko = counts.map(({ kind, count }) => `${EVENT_KINDS[kind].ko} ${formatCount(count)}건`);
  return {
    en: `${en.join(', ')}.${gaps.length > 0 ? ' Some events may be missing.' : ''}`,
    ko: `${ko.join(', ')}이 있었습니다.${gaps.length > 0 ? ' 빠진 내용이 있을 수 있습니다.' : ''}`,
  };
}

function tableOf(events: TimelineEvent[], time: (event: TimelineEvent) => string, language: Language): Table {
  const columns: Parameters<typeof buildTable<TimelineEvent>>[1] = [
    [{ en: 'Time', ko: '시각' }, time],
    [{ en: 'Event', ko: '종류' }, ({ kind }) => EVENT_KINDS[kind][language]],
    [{ en: 'Where', ko: '위치' }, ({ about }) => about],
    [{ en: 'What', ko: '내용' }, ({ says }) => says.join(' · ')],
    [{ en: 'Who', ko: '수행자' }, ({ who }) => who],
  ];
  return buildTable(
    events,
    columns.filter(([, cell]) => events.some((event) => cell(event))),
    language,
  );
}
