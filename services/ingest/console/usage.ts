import { DateTime } from 'luxon';
import { formatCount, formatPercent, tableOf } from '#libs/answer';
import { USAGE, type AuditClient, type Period } from '#libs/audit-client';
import { readStanding, type Books } from '#libs/budget';
import type { Locale, Phrase } from '#libs/language';
import { formatInstant } from '#libs/time';
import { chartView, sumOf } from './chart-view.ts';
import { rangeOf, readHistogram, type Figure } from './histogram.ts';
import { tableView } from './reply-view.ts';
import type { UsageView } from './views.ts';

const MAX_UNCOVERED = 10;
const ANSWERS = { en: 'Answers', ko: '답변 수' };
/** Help and the commands about opsgate itself take no route. */
const BUILT_IN = { en: 'built in', ko: '기본 응답' };
const TOKENS = { en: 'Model tokens', ko: '모델 토큰' };

export async function usage(audit: AuditClient, period: Period, books: Books, locale: Locale): Promise<UsageView> {
  const range = rangeOf(period);
  const total = (query: string): Promise<Figure[]> => audit.instant(query, period.to);
  const [budgets, routes, medians, slowest, tokens, modelCalls, uncovered, ...histograms] = await Promise.all([
    Promise.all((['day', 'month'] as const).map((unit) => budgetOf(audit, unit, books, locale))),
    total(USAGE.answersByRoute(range)),
    total(USAGE.latency(range, 0.5)),
    total(USAGE.latency(range, 0.95)),
    total(USAGE.tokens(range)),
    total(USAGE.modelCalls(range)),
    total(USAGE.uncovered(range, MAX_UNCOVERED)),
    readHistogram(audit, USAGE.answersByRoute, period),
    readHistogram(audit, USAGE.tokens, period),
  ]);

  const answers = sumOf(routes);
  const byModel = sumOf(routes.filter(({ labels }) => labels.route === 'model'));
  const latencyOf = (quantiles: Figure[], { labels: { route } }: Figure): number =>
    Math.round(sumOf(quantiles.filter(({ labels }) => labels.route === route)));
  const { language } = locale;
  const facts: [Phrase, string][] = [
    [ANSWERS, formatCount(answers)],
    [
      { en: 'Answered with no model', ko: '모델 없이 답한 비율' },
      answers > 0 ? formatPercent((100 * (answers - byModel)) / answers) : '–',
    ],
    [{ en: 'Model calls', ko: '모델 호출' }, formatCount(sumOf(modelCalls))],
    [TOKENS, formatCount(sumOf(tokens))],
  ];
  const byRoute = tableOf(
    routes.toSorted(largestFirst),
    [
      [{ en: 'Route', ko: '경로' }, ({ labels }) => labels.route ?? BUILT_IN[language]],
      [ANSWERS, ({ value }) => value, 'count'],
      [{ en: 'Median (ms)', ko: '중앙값 (ms)' }, (route) => latencyOf(medians, route), 'count'],
      [{ en: 'p95 (ms)', ko: 'p95 (ms)' }, (route) => latencyOf(slowest, route), 'count'],
    ],
    language,
  );
  const byQuestion = tableOf(
    uncovered.toSorted(largestFirst),
    [
      [{ en: 'Question', ko: '질문' }, ({ labels }) => labels.question],
      [{ en: 'Times asked', ko: '횟수' }, ({ value }) => value, 'count'],
    ],
    language,
  );

  return {
    budgets,
    facts: facts.map(([label, value]) => ({ label: label[language], value })),
    charts: histograms.map((histogram, index) => {
      const intervals = histogram.stack([{ tone: 'neutral', series: histogram.series }]);
      return chartView((index === 0 ? ANSWERS : TOKENS)[language], intervals, locale);
    }),
    routes: tableView(byRoute, locale),
    uncovered: tableView(byQuestion, locale),
  };
}

const largestFirst = (a: Figure, b: Figure): number => b.value - a.value;

/** A budget's days and months begin at midnight in the installation's zone, whatever period is on show. */
async function budgetOf(
  audit: AuditClient,
  unit: 'day' | 'month',
  books: Books,
  { timezone }: Locale,
): Promise<UsageView['budgets'][number]> {
  const now = DateTime.fromMillis(Date.now(), { zone: books.timezone });
  const instantOf = (time: DateTime): string => time.toJSDate().toISOString();
  const soFar = { from: instantOf(now.startOf(unit)), to: instantOf(now) };
  const spent = sumOf(await audit.instant(USAGE.tokens(rangeOf(soFar)), soFar.to));
  // With what approvers have added today. Nobody's own share is shown.
  const { limit } = (await readStanding(books, '', now.toMillis()))[unit];
  return {
    period: unit,
    spent: formatCount(spent),
    limit: formatCount(limit),
    share: spent >= limit ? 1 : spent / limit,
    resets: formatInstant(instantOf(now.endOf(unit).plus(1)), timezone),
  };
}
