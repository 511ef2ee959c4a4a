import type { Locale, Phrase } from '#libs/base';
import { formatCount, formatPercent, buildTable } from '#libs/messages';
import { readBudgetUsage, type BudgetStore, type BudgetUsage } from '#libs/model';
import { USAGE_QUERIES, type AuditClient, type AuditPeriod } from '#libs/runtime';
import { sumValues } from '../chart-view.ts';
import { chartGrid, histogramView, logqlRange, readHistogram, type Sample } from './histogram.ts';
import { tableView } from '../reply-view.ts';
import type { UsageView } from '../views.ts';

const MAX_UNCOVERED = 200;
const ANSWERS = { en: 'Answers', ko: '답변 수' };
/** The label for answers that have no route (recipe or model): help, and the commands about opsgate itself. */
const BUILT_IN = { en: 'built in', ko: '기본 응답' };
const TOKENS = { en: 'Model tokens', ko: '모델 토큰' };

export async function usage(
  audit: AuditClient,
  period: AuditPeriod,
  budgetStore: BudgetStore,
  locale: Locale,
  nowMs: number,
): Promise<UsageView> {
  const range = logqlRange(period);
  const total = (query: string): Promise<Sample[]> => audit.instant(query, period.to);
  const [budgetUsage, routes, medians, slowest, tokens, modelCalls, uncovered, ...histograms] = await Promise.all([
    // No person is named, because the view shows only the totals.
    readBudgetUsage(budgetStore, '', nowMs),
    total(USAGE_QUERIES.answersByRoute(range)),
    total(USAGE_QUERIES.latency(range, 0.5)),
    total(USAGE_QUERIES.latency(range, 0.95)),
    total(USAGE_QUERIES.tokens(range)),
    total(USAGE_QUERIES.modelCalls(range)),
    total(USAGE_QUERIES.uncovered(range, MAX_UNCOVERED + 1)),
    readHistogram(audit, USAGE_QUERIES.answersByRoute, chartGrid(period)),
    readHistogram(audit, USAGE_QUERIES.tokens, chartGrid(period)),
  ]);

  const answers = sumValues(routes);
  const byModel = sumValues(routes.filter(({ labels }) => labels.route === 'model' || labels.route === 'form'));
  const latencyMs = (quantiles: Sample[], { labels: { route } }: Sample): number =>
    Math.round(sumValues(quantiles.filter(({ labels }) => labels.route === route)));
  const { language } = locale;
  const facts: [Phrase, string][] = [
    [ANSWERS, formatCount(answers)],
    [
      { en: 'Answered with no model', ko: '모델 없이 답한 비율' },
      answers > 0 ? formatPercent((100 * (answers - byModel)) / answers) : '–',
    ],
    [{ en: 'Model calls', ko: '모델 호출' }, formatCount(sumValues(modelCalls))],
    [TOKENS, formatCount(sumValues(tokens))],
  ];
  const byRoute = buildTable(
    routes.toSorted(largestFirst),
    [
      [{ en: 'Route', ko: '경로' }, ({ labels }) => labels.route ?? BUILT_IN[language]],
      [ANSWERS, ({ value }) => value, 'count'],
      [{ en: 'Median (ms)', ko: '중앙값 (ms)' }, (route) => latencyMs(medians, route), 'count'],
      [{ en: 'p95 (ms)', ko: 'p95 (ms)' }, (route) => latencyMs(slowest, route), 'count'],
    ],
    language,
  );
  const byQuestion = buildTable(
    uncovered.toSorted(largestFirst).slice(0, MAX_UNCOVERED),
    [
      [{ en: 'Question', ko: '질문' }, ({ labels }) => labels.question],
      [{ en: 'Times asked', ko: '횟수' }, ({ value }) => value, 'count'],
    ],
    language,
  );

  return {
    budgets: (['day', 'month'] as const).map((unit) => budgetView(budgetUsage, unit)),
    facts: facts.map(([label, value]) => ({ label: label[language], value })),
    charts: histograms.map((histogram, index) => {
      const parts = [{ tone: 'neutral' as const, series: histogram.series }];
      return histogramView((index === 0 ? ANSWERS : TOKENS)[language], histogram, parts, locale);
    }),
    routes: tableView(byRoute, locale),
    uncovered: tableView(byQuestion, locale),
    isUncoveredCut: uncovered.length > MAX_UNCOVERED,
  };
}

const largestFirst = (a: Sample, b: Sample): number => b.value - a.value;

/** The budget as it is enforced now, whatever period the view shows. */
function budgetView(budgetUsage: BudgetUsage, period: 'day' | 'month'): UsageView['budgets'][number] {
  const { spent, limit, isClosed, resets } = budgetUsage[period];
  const isSpent = isClosed || spent >= limit;
  return { period, spent: formatCount(spent), limit: formatCount(limit), share: isSpent ? 1 : spent / limit, resets };
}
