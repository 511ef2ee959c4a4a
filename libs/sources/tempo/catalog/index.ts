import {
  telemetryPolicy,
  telemetryReferences,
  telemetryVariables,
  type Catalog,
  type AllInstances,
  type Knowledge,
} from '#libs/sources/kit';
import type { Phrasing } from '#libs/understanding';
import type { TempoApi } from './api.ts';
import { showTrace } from './show-trace.ts';

export const TempoPolicy = telemetryPolicy({ maxHours: 7 * 24 });

const knowledge: Knowledge = {
  common: `# Tempo
tempo.search(traceql, {...window,limit:20}) → {traces:[{traceId,service,name,at,durationMs}],truncated}
tempo.trace(id) → {found,durationMs,errors,slowest,tree,truncated}; each lists spans {service,name,durationMs,selfMs,error}
tempo.tags(), .values('span.x') → {values}
Never leave an attribute unscoped: span.x, resource.service.name.`,
  sheets: {
    traces: `Never count or rank truncated traces: they are any that match. Filter in TraceQL, as with duration > 1s or name = "GET /x". The span with most selfMs is where the time went.
\`\`\`js
const {traces} = await tempo.search('{ span.joinCode = "A4BX" && status = error }', time.last({hours:1}));
const {errors, slowest} = traces[0] ? await tempo.trace(traces[0].traceId) : {};
return observe({traces, errors, slowest});
\`\`\``,
  },
};

const phrasing: Phrasing = {
  vocabulary: {
    'measure trace': 'trace, traces, trace id, 트레이스, 트레이스 (id|아이디)',
    'system measure span': 'span, spans, tracing, traceql, 스팬, 트레이싱',
    tempo: 'tempo, 템포',
  },
  topics: { traces: 'trace span tempo appTrouble' },
  patterns: {
    'traces.show': [{ needs: 'trace name', allows: 'tempo summary lookup from', takes: { id: 'name' } }],
  },
  changes: [],
};

export const catalog: Catalog<AllInstances<TempoApi>> = {
  name: 'tempo',
  title: 'Tempo',
  grantedByDefault: false,
  variables: telemetryVariables('tempo'),
  policy: TempoPolicy,
  references: telemetryReferences(TempoPolicy),
  recipes: [showTrace],
  knowledge,
  phrasing,
};
