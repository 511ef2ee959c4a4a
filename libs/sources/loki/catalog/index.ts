import {
  telemetryPolicy,
  telemetryReferences,
  telemetryVariables,
  type Catalog,
  type Knowledge,
} from '#libs/sources/kit';
import type { Phrasing } from '#libs/understanding';

export const LokiPolicy = telemetryPolicy({ maxHours: 7 * 24 });

const knowledge: Knowledge = {
  common: `# Loki
w is a window from time.
loki.logs(logql, {...w,limit:100,order:'newest'|'oldest'}) → {lines:[{at,line,labels}],truncated}
loki.query(logql, w) → {series:[{labels,value}]}, with [$__range]
loki.range(logql, w) → {series:[{labels,peak,points:[{at,value}]}]}, with [$__interval]
loki.labels(), .values(label) → {values}
Never say "no errors" from truncated lines: filter in LogQL.`,
  sheets: {
    logs: `Never count lines or add points: use query. Never select with {} or ".*": use ".+". In a metric query, follow | json with | __error__="".
\`\`\`js
const w = time.last({hours:1}), q = '{service_name=~".+"} |= "A4BX" |~ "(?i)error|warn"';
const [logs, counts] = await Promise.all([loki.logs(q, {...w, limit:20}), loki.query(\`sum by (service_name) (count_over_time(\${q} [$__range]))\`, w)]);
return observe({counts, logs});
\`\`\``,
  },
};

const phrasing: Phrasing = {
  vocabulary: { 'system loki': 'loki, logql, 로키' },
  topics: { logs: 'log loki appTrouble' },
  patterns: {},
  changes: [],
};

export const catalog: Catalog<unknown> = {
  name: 'loki',
  title: 'Loki',
  grantedByDefault: false,
  variables: telemetryVariables('loki'),
  policy: LokiPolicy,
  references: telemetryReferences(LokiPolicy),
  recipes: [],
  knowledge,
  phrasing,
};
