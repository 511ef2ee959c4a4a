// The monthly report: a month's totals against the month before. Every figure comes from the measure reader.
import pMap from 'p-map';
import { OpsError, type Phrase } from '#libs/base';
import type { Form } from '#libs/messages';
import { defineReport, type MeasureEntry, type Run } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { tryRead } from '../../../kit/scan.ts';
import type { CloudflareDataset } from '../../datasets/declaration.ts';
import { resolveFormScope } from '../../scope.ts';
import { monthOf, sayMonth, type Month } from './month.ts';
import { PARTS, zoneTotals, type Figure } from './parts.ts';
import { presentMonthly, type Figures, type MonthlyData, type ZoneFigures } from './present.ts';
import { readMonth, sayLost, type Reading } from './read.ts';

/** How many zones are named as movers in each direction. */
const MOVERS = 5;

const OF_ACCOUNT = {
  en: 'R2 and Workers belong to the account and not to a zone, so only the report for all zones has them.',
  ko: 'R2와 워커는 존이 아닌 계정에 속하므로 전체 존 리포트에만 나옵니다.',
};

const LAST_DAY_OPEN = {
  en: "The month's last day has not ended in UTC, so its totals will still rise.",
  ko: 'UTC 기준으로는 마지막 날이 아직 끝나지 않아 합계가 더 늘어납니다.',
};

type Named = [name: string, figure: Figure];

export const monthly = defineReport<CloudflareApi>({
  name: 'monthlyReport',
  en: 'monthly report, (monthly|month end|end of month) (usage|traffic|Cloudflare|) (report|summary|recap|review|digest), report',
  ko: '월간 리포트, (월간|월별|월말) (사용량|운영|트래픽|) (리포트|레포트|보고서|보고|요약|결산), 월보, 리포트, 레포트, 보고서',
  topics: ['analytics', 'r2'],
  scope: 'zone',
  takesWindow: true,
  fields: {
    zone: { en: 'zone, domain, site', ko: '존, 도메인, 사이트' },
    ...Object.fromEntries(Object.entries(PARTS).map(([name, { en, ko }]) => [name, { en, ko }])),
  },
  filler: {
    en: 'run, make, generate, prepare, Cloudflare',
    ko: '(만들어|작성해|생성해|돌려) (줘|주세요|봐|줄래|), 작성, 생성',
  },
  examples: [
    { en: 'monthly report', ko: '월간 리포트' },
    { en: 'December report', ko: '12월 리포트' },
    { en: 'monthly report for example.com this month', ko: 'example.com 이번 달 월간 리포트' },
  ],

  async read(api, given) {
    const { run } = api;
    const month = monthOf(given.window ?? 'last month', run);
    const { scope } = await resolveFormScope(api, given, { unnamed: 'all', hosts: 'zone' });
    const figures = figuresAsked(run, given);

    const byDataset = Map.groupBy(figures, ([, { dataset }]) => dataset);
    const results = await pMap(byDataset, ([dataset, own]) =>
      tryRead(api, own, async () => [await readMonth(api, dataset, partsOf(dataset, own, scope), month)]),
    );
    const [first] = results;
    if (first && 'error' in first && results.every((result) => 'error' in result)) throw first.error;

    const data: MonthlyData = {
      month: month.start.toFormat('yyyy-MM'),
      running: month.isRunning,
      totals: {},
      zones: [],
      movers: [],
    };
    for (const result of results) {
      const reading = 'rows' in result ? result.rows[0] : undefined;
      addFigures(data, result.target, reading);
      noteGap(run, result.target, 'error' in result ? result.error : reading?.lost);
    }
    noteComparison(run, month, data);
    if (month.isLastDayOpen) run.incomplete(LAST_DAY_OPEN);
    const answer = presentMonthly(data, Object.fromEntries(figures), month, run.language);
    return { data, answer, form: { ...given, scope, window: month.words } };
  },
});

function figuresAsked(run: Run, { show = [], scope }: Form): Named[] {
  const asked = Object.entries(PARTS).filter(([name]) => show.includes(name));
  const parts = asked.length > 0 ? asked.map(([, part]) => part) : Object.values(PARTS);
  const figures = parts.flatMap((part) => Object.entries(part.figures));
  const ofZones = figures.filter(([, { dataset }]) => dataset === zoneTotals);
  if (!Array.isArray(scope) || ofZones.length === figures.length) return figures;
  if (ofZones.length === 0) throw new OpsError(OF_ACCOUNT, { code: 'form_unanswerable' });
  run.notice(OF_ACCOUNT);
  return ofZones;
}

/** The zones' form always has threats, which only the daily totals hold. So every month is counted in the same way. */
function partsOf(
  dataset: CloudflareDataset,
  figures: Named[],
  scope: Form['scope'],
): Pick<Form, 'scope' | 'show' | 'by'> {
  const show = figures.map(([, { measure }]) => measure);
  return dataset === zoneTotals ? { scope, show: [...show, 'threats'], by: ['zone'] } : { show };
}

function addFigures(data: MonthlyData, figures: Named[], reading: Reading | undefined): void {
  const pick = (entry: Record<string, unknown> = {}): Figures =>
    Object.fromEntries(
      figures.map(([name, { measure }]) => [name, typeof entry[measure] === 'number' ? entry[measure] : null]),
    );
  const { total, groups, coverage } = reading?.data ?? {};
  const [now, before, from] = [pick(total), pick(total?.before), reading?.lost?.from];
  for (const [name] of figures)
    data.totals[name] = { value: now[name] ?? null, before: before[name] ?? null, ...(from && { from }) };
  if (!groups || !coverage) return;

  const toZone = (entry: MeasureEntry): ZoneFigures => ({
    zone: String(entry.zone),
    now: pick(entry),
    before: entry.before ? pick(entry.before) : null,
  });
  const moved = groups.filter(({ change }) => change).sort((a, b) => (b.change ?? 0) - (a.change ?? 0));
  const [up, down] = [
    moved.filter(({ change }) => Number(change) > 0),
    moved.filter(({ change }) => Number(change) < 0),
  ];
  data.zones = groups.map(toZone);
  data.movers = groups.length > 1 ? [...up.slice(0, MOVERS), ...down.slice(-MOVERS)].map(toZone) : [];
  data.coverage = coverage;
}

function noteGap(run: Run, figures: Named[], gap: OpsError | Reading['lost']): void {
  if (!gap) return;
  const list = (language: keyof Phrase): string => figures.map(([, figure]) => figure[language]).join(', ');
  const what = { en: list('en'), ko: list('ko') };
  if (gap instanceof OpsError)
    run.incomplete({
      en: `${what.en}: not known. ${gap.phrase.en}`,
      ko: `${what.ko}: 조회하지 못했습니다. ${gap.phrase.ko}`,
    });
  else run[gap.from ? 'incomplete' : 'notice'](sayLost(what, gap));
}

/** Says what makes the two months unlike. */
function noteComparison(run: Run, { start, isRunning, canCompare }: Month, { totals }: MonthlyData): void {
  if (canCompare && Object.values(totals).every(({ before }) => before === null)) return;
  const earlier = start.minus({ months: 1 });
  const [now, before] = [sayMonth(start), sayMonth(earlier)];
  if (!canCompare) {
    run.notice({
      en: `${now.en} has only just begun, so it is not compared.`,
      ko: `${now.ko}이 막 시작되어 전월과 비교하지 않았습니다.`,
    });
  } else if (isRunning) {
    run.notice({
      en: `${now.en} is still running, and is compared with the same days of ${before.en}.`,
      ko: `${now.ko}은 아직 진행 중이어서 ${before.ko}의 같은 기간과 비교했습니다.`,
    });
  } else if (start.daysInMonth !== earlier.daysInMonth) {
    run.notice({
      en: `${now.en} has ${start.daysInMonth} days and ${before.en} has ${earlier.daysInMonth}, which alone moves the totals.`,
      ko: `${now.ko}은 ${start.daysInMonth}일, ${before.ko}은 ${earlier.daysInMonth}일이어서 그만큼 합계에 차이가 납니다.`,
    });
  }
}
