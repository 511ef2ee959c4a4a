import { OpsError, type Locale, type Phrase } from '#libs/base';
import { parseQuery } from '#libs/logql';
import { formatCount } from '#libs/messages';
import type { AuditClient, EntryQuery } from '#libs/runtime';
import { chartView, sumValues } from '../chart-view.ts';
import { logqlDuration, chartGrid, readHistogram, type Grid } from './histogram.ts';
import type { SearchView } from '../views.ts';

const MAX_CHARTS = 12;
/** The most steps that the audit service evaluates for one series. */
const MAX_STEPS = 11_000;
const TOTALS = ['count_over_time', 'sum_over_time', 'bytes_over_time'];
const ALL = { en: 'All matching events', ko: '일치하는 이벤트 전체' };

type Query = ReturnType<typeof parseQuery>;

/**
 * Charts a metric query. The step is never longer than the query's shortest range, or events between two ranges would
 * be missed.
 */
export async function searchMetric(audit: AuditClient, asked: EntryQuery, locale: Locale): Promise<SearchView> {
  const query = parseQuery(asked.query);
  const range = shortestRangeMs(query);
  const grid = chartGrid(asked, range);
  if ((grid.end - grid.start) / grid.step > MAX_STEPS) throw tooManySteps(grid);

  const histogram = await readHistogram(audit, () => asked.query, grid);
  const addsUp = isTotal(query);
  const charts = histogram.series.slice(0, MAX_CHARTS).map((one) => {
    const labels = Object.entries(one.labels).map(([label, value]) => `${label}=${JSON.stringify(value)}`);
    const bars = histogram.stack([{ tone: 'neutral', series: [one] }], addsUp ? sumValues : highest);
    // When the range is longer than the step, a value describes an instant and not the step before it. The bar is then
    // labelled with that instant.
    const intervals = range > grid.step ? bars.map((bar) => ({ ...bar, from: bar.to })) : bars;
    const title = labels.length > 0 ? `{${labels.join(', ')}}` : ALL[locale.language];
    return { ...chartView(title, intervals, locale), scale: scaleCaption(grid, range, addsUp)[locale.language] };
  });
  return { charts, facets: [], events: [], cut: histogram.series.length > MAX_CHARTS };
}

function shortestRangeMs(query: Query): number {
  if (query.kind === 'range') return Math.max(1, Number(query.range / 1_000_000n));
  if (query.kind === 'aggregation') return shortestRangeMs(query.of);
  return query.kind === 'arithmetic' ? Math.min(shortestRangeMs(query.left), shortestRangeMs(query.right)) : Infinity;
}

/** Whether the query gives a total, so that the values of two neighbouring ranges can be added together. */
function isTotal(query: Query): boolean {
  if (query.kind === 'range') return TOTALS.includes(query.operation);
  return query.kind === 'aggregation' && ['sum', 'sort', 'sort_desc'].includes(query.operation) && isTotal(query.of);
}

const highest: typeof sumValues = (steps) => Math.max(...steps.map(({ value }) => value));

function scaleCaption({ bar, step }: Grid, range: number, addsUp: boolean): Phrase {
  const [each, steps] = [logqlDuration(step), formatCount(bar / step)];
  if (bar > step) {
    return {
      en: `Step ${each}. A bar is the ${addsUp ? 'sum' : 'highest'} of ${steps} steps.`,
      ko: `간격 ${each}. 막대 하나는 간격 ${steps}개의 ${addsUp ? '합' : '최댓값'}입니다.`,
    };
  }
  if (range === step || range === Infinity) return { en: `Step ${each}.`, ko: `간격 ${each}.` };
  return {
    en: `Step ${each}. A bar covers the ${logqlDuration(range)} before it, so bars overlap.`,
    ko: `간격 ${each}. 막대마다 직전 ${logqlDuration(range)} 구간을 나타내므로 서로 겹칩니다.`,
  };
}

function tooManySteps({ step }: Grid): OpsError {
  const [range, limit] = [logqlDuration(step), formatCount(MAX_STEPS)];
  const reason = {
    en: `To count every event with [${range}], this period needs more than ${limit} steps. Use a longer range or a shorter period.`,
    ko: `[${range}] 범위로 이 기간의 모든 이벤트를 세려면 간격이 ${limit}개를 넘습니다. 범위를 늘리거나 기간을 줄여 주세요.`,
  };
  return new OpsError(reason, { code: 'audit_query_invalid' });
}
