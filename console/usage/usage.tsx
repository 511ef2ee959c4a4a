import { CircleCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { useResource } from '../client/resource.ts';
import { Chart } from '../components/chart.tsx';
import { Facts, Meter, Note } from '../components/marks.tsx';
import { readPeriod, PeriodPicker } from '../components/period.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { Table } from '../components/table.tsx';
import { go, type Params } from '../browser/route.ts';
import type { UsageView } from '../client/views.ts';
import { say } from '../browser/locale.ts';

/** How often the view is reloaded. It always shows the current budgets, whichever period is chosen. */
const EVERY_MS = 30_000;
const WARNING_SHARE = 0.8;
const BUDGETS = { day: say('Tokens today', '오늘 토큰'), month: say('Tokens this month', '이번 달 토큰') };

export function Usage({ params }: { params: Params }): VNode {
  const period = useMemo(() => readPeriod(params), [params.last, params.from, params.to]);
  const usage = useResource<UsageView>(`/usage?${new URLSearchParams(period).toString()}`, EVERY_MS);
  return (
    <div class="page usage">
      <header>
        <h1>{say('Usage', '사용량')}</h1>
        <PeriodPicker params={params} period={period} onChange={(changed) => go('usage', { ...params, ...changed })} />
      </header>
      <Loaded resource={usage}>
        {({ facts, budgets, charts, routes, uncovered, isUncoveredCut }) => (
          <>
            <Facts facts={facts} look="tiles" />
            <div class="pair">
              {budgets.map((budget) => (
                <Budget key={budget.period} {...budget} />
              ))}
              {charts.map((chart) => (
                <Chart key={chart.title} chart={chart} />
              ))}
              <section class="stack">
                <h2>{say('Latency by route', '경로별 응답 시간')}</h2>
                <Table table={routes} />
              </section>
              <section class="stack">
                <h2>{say('Questions that no recipe covered', '레시피가 없었던 질문')}</h2>
                {uncovered.rows.length > 0 ? (
                  <Table table={uncovered} />
                ) : (
                  <Empty Icon={CircleCheck} title={say('None in this period', '이 기간에는 없습니다')}>
                    {say(
                      'A question that keeps turning up here deserves a team recipe.',
                      '여기에 자주 보이는 질문은 팀 레시피로 만들어 보세요.',
                    )}
                  </Empty>
                )}
                {isUncoveredCut && (
                  <Note tone="warn">
                    {say(
                      `These are the ${uncovered.rows.length} most frequent. A shorter period shows others.`,
                      `가장 잦은 ${uncovered.rows.length}개만 표시했습니다. 기간을 줄이면 다른 질문도 볼 수 있습니다.`,
                    )}
                  </Note>
                )}
              </section>
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}

function Budget({ period, spent, limit, share, resets }: UsageView['budgets'][number]): VNode {
  return (
    <section class="panel budget">
      <h3>{BUDGETS[period]}</h3>
      <p>
        <strong>{spent}</strong> / {limit}
      </p>
      <Meter share={share} tone={share >= 1 ? 'bad' : share >= WARNING_SHARE ? 'warn' : 'neutral'} />
      <p class="quiet">
        {share >= 1 &&
          say('Used up: questions that need a model are refused. ', '소진됨: 모델이 필요한 질문은 거절됩니다. ')}
        {say(`Resets at ${resets}`, `${resets}에 초기화`)}
      </p>
    </section>
  );
}
