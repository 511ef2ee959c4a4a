import {
  telemetryPolicy,
  telemetryReferences,
  telemetryVariables,
  type Catalog,
  type AllInstances,
  type Knowledge,
} from '#libs/sources/kit';
import type { Phrasing } from '#libs/understanding';
import type { PrometheusApi } from './api.ts';
import { targetsDown } from './targets-down.ts';

export const PrometheusPolicy = telemetryPolicy({ maxHours: 31 * 24 });

const knowledge: Knowledge = {
  common: `# Prometheus
w is a window from time.
prometheus.query(promql, w) → {series:[{labels,value}],truncated}, at the end of w; [$__range] spans w.
prometheus.range(promql, w) → {series:[{labels,peak,points:[{at,value}],gaps?}],stepSeconds,truncated}; use [$__rate_interval], give no step. Spikes and dips are extra points: never add or average points.
prometheus.metrics(), .labels({match}), .values(label,{match}) → {values}`,
  sheets: {
    metrics: `Never read a counter (_total) raw: use rate or increase. Never take no series for zero, or guess a name. A value may be 'NaN'. Aggregate in PromQL; for p95, histogram_quantile(0.95, sum by (le) (rate(x_bucket[5m]))).
\`\`\`js
const {series} = await prometheus.query('sum by (job) (increase(http_requests_total[$__range]))', time.last({hours:1}));
return {headline: \`\${series.length} jobs served requests.\`, jobs: series.map(s => ({job: s.labels.job, requests: Math.round(s.value)}))};
\`\`\``,
  },
};

const TARGETS = '(prometheus|scrape|) (target|targets)';
const KOREAN_TARGETS = '(프로메테우스|prometheus|스크랩|) (타겟|타깃|target|수집 대상)';

const phrasing: Phrasing = {
  vocabulary: {
    'system measure appMetric': `metric, metrics, latency, throughput, p50, p90, p95, p99, cpu, memory, heap, gc, disk, uptime,
      alert, alerts, response time, rps, qps, tps, percentile, promql, exporter, exporters, scrape, slo, sla, apdex,
      saturation, utilization, oom,
      메트릭, 지표, 레이턴시, 응답 (시간|속도), 처리량, 메모리, 힙, 디스크, 사용률, 동접, 동시 접속, 알람, 부하`,
    prometheus: 'prometheus, 프로메테우스',
    'measure targetsDown': `${TARGETS} (is|are|that are|which are|) (currently|) (down|unhealthy),
      (down|unhealthy) ${TARGETS},
      (다운 된|down 된|죽은|내려간|죽어 있는) ${KOREAN_TARGETS}, ${KOREAN_TARGETS} (이|가|) (다운|down)`,
  },
  topics: { metrics: 'system appMetric prometheus targetsDown appTrouble' },
  patterns: { 'metrics.targets_down': [{ needs: 'targetsDown', allows: 'prometheus now list count' }] },
  changes: [],
};

export const catalog: Catalog<AllInstances<PrometheusApi>> = {
  name: 'prometheus',
  title: 'Prometheus',
  grantedByDefault: false,
  variables: telemetryVariables('prometheus'),
  policy: PrometheusPolicy,
  references: telemetryReferences(PrometheusPolicy),
  recipes: [targetsDown],
  knowledge,
  phrasing,
};
