// The summary of a storm, and the list of its groups.
import { z } from 'zod';
import { counted, type Language } from '#libs/base';
import { buildTable, formatCount, type Answer, type Table } from '#libs/messages';

const MAX_ROWS = 10;

/** What a storm keeps of one thread. */
export const StormRow = z.object({
  version: z.literal(1),
  name: z.string(),
  labels: z.string(),
  startsAt: z.string(),
  firing: z.int(),
  alerts: z.int(),
});
export type StormRow = z.infer<typeof StormRow>;

const NAME = { en: 'Alert', ko: '알림' };
const FIRING = { en: 'Firing', ko: '발생 중' };
const ALL = { en: 'In all', ko: '전체' };

const total = (rows: StormRow[], part: 'firing' | 'alerts'): number => rows.reduce((sum, row) => sum + row[part], 0);

/** A quiet channel's one alert can be caught in another channel's storm, and must still say what it is about. */
export const isListedInSummary = (rows: StormRow[]): boolean => rows.length <= MAX_ROWS;

function tableOfNames(rows: StormRow[], language: Language): Table {
  const byName = [...Map.groupBy(rows, ({ name }) => name)].sort(
    ([, a], [, b]) => total(b, 'firing') - total(a, 'firing') || total(b, 'alerts') - total(a, 'alerts'),
  );
  const table = buildTable(
    byName.slice(0, MAX_ROWS),
    [
      [NAME, ([name]) => name],
      [FIRING, ([, own]) => total(own, 'firing'), 'count'],
      [ALL, ([, own]) => total(own, 'alerts'), 'count'],
    ],
    language,
  );
  const part = {
    en: `${MAX_ROWS} of ${formatCount(byName.length)} names`,
    ko: `이름 ${byName.length}개 중 ${MAX_ROWS}개`,
  };
  return byName.length > MAX_ROWS ? { ...table, title: part[language] } : table;
}

function tableOfGroups(rows: StormRow[], language: Language): Table {
  return buildTable(
    rows.toSorted((a, b) => a.startsAt.localeCompare(b.startsAt)),
    [
      [{ en: 'Began', ko: '시작' }, ({ startsAt }) => startsAt, 'time'],
      [NAME, ({ name }) => name],
      [{ en: 'Labels', ko: '레이블' }, ({ labels }) => labels],
      [FIRING, ({ firing }) => firing, 'count'],
      [ALL, ({ alerts }) => alerts, 'count'],
    ],
    language,
  );
}

export function stormSummary(rows: StormRow[], language: Language): Answer {
  const [alerts, firing] = [total(rows, 'alerts'), total(rows, 'firing')];
  return {
    headline: {
      en: `Alert storm: ${counted(alerts, 'more alert')} in ${counted(rows.length, 'group')}, ${formatCount(firing)} still firing`,
      ko: `알림 폭주: ${formatCount(rows.length)}개 그룹의 알림 ${formatCount(alerts)}건 추가, ${formatCount(firing)}건 발생 중`,
    }[language],
    paragraphs: [
      {
        en: 'Too many came at once for a thread each, so I have not looked into these. Ask me for "timeline" to see each of them.',
        ko: '한꺼번에 너무 많이 들어와 스레드를 따로 만들거나 살펴보지 않았습니다. "타임라인"이라고 물어보시면 하나씩 볼 수 있습니다.',
      }[language],
    ],
    tables: [isListedInSummary(rows) ? tableOfGroups(rows, language) : tableOfNames(rows, language)],
  };
}

export function stormList(rows: StormRow[], language: Language): Answer {
  const headline = {
    en: 'The groups of this storm, as they stand now.',
    ko: '이번 폭주에 포함된 그룹의 현재 상태입니다.',
  };
  return { headline: headline[language], tables: [tableOfGroups(rows, language)] };
}
