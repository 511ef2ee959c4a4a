// Puts a timeline report in words. It gives the order of events, and never says that one caused another.
import { counted, type Language, type Locale, type Phrase } from '#libs/base';
import { buildTable, formatCount, type Answer, type Table } from '#libs/messages';
import { EVENT_KINDS, type EventKind, type TimelineEvent } from './event.ts';
import { timeOf } from './exact-time.ts';
import { toMarkdown } from './markdown.ts';
import type { TimelineReport } from './report.ts';

/** What the summary counts: the kind, how one and several are said in English, and the Korean. */
const COUNTED: [EventKind, string, string, string][] = [
  ['alert_fired', 'alert fired', 'alerts fired', '알림 발생'],
  ['alert_resolved', 'alert resolved', 'alerts resolved', '알림 해소'],
  ['watch_breached', 'watch breach', 'watch breaches', '감시 기준 초과'],
  ['watch_changed', 'change seen by a watch', 'changes seen by watches', '감시 대상 변경'],
  ['onset', 'onset of unusual traffic', 'onsets of unusual traffic', '트래픽 이상 시작'],
  ['change', 'change', 'changes', '변경'],
  ['mitigation_applied', 'mitigation applied', 'mitigations applied', '조치 적용'],
];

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
    tables: tablesWith((event) => timeOf(event, timezone)),
    exported: tablesWith(({ at }) => at),
    file: { name: 'timeline.md', content: toMarkdown(report, summary, [...remarks, ...notes], locale) },
  };
}

function summarize({ events, gaps, remarks }: TimelineReport): Phrase {
  const counts = COUNTED.map(([kind, ...words]) => ({
    words,
    count: events.filter((event) => event.kind === kind).length,
  })).filter(({ count }) => count > 0);
  const parts = counts.map(({ words: [one, many, ko], count }) => ({
    en: `${formatCount(count)} ${count === 1 ? one : many}`,
    ko: `${ko} ${formatCount(count)}건`,
  }));
  const caveat =
    gaps.length > 0
      ? { en: ' Some of the period could not be read.', ko: ' 일부는 조회하지 못했습니다.' }
      : { en: '', ko: '' };
  if (events.length === 0) {
    if (gaps.length > 0)
      return { en: 'No event was found in what could be read.', ko: '조회할 수 있었던 범위에서는 찾은 일이 없습니다.' };
    if (remarks.length > 0)
      return { en: 'No new event was found in this period.', ko: '이 기간에 새로 일어난 일은 찾지 못했습니다.' };
    return {
      en: 'No alert, watch breach, unusual traffic or change was found.',
      ko: '알림, 감시 기준 초과, 트래픽 이상, 변경 모두 없었습니다.',
    };
  }
  const list = (language: Language): string =>
    parts.length > 0 ? ` (${parts.map((part) => part[language]).join(', ')})` : '';
  return {
    en: `${counted(events.length, 'event')}${list('en')}.${caveat.en}`,
    ko: `모두 ${formatCount(events.length)}건입니다${list('ko')}.${caveat.ko}`,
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
