import { AuditPolicy } from '#libs/runtime';
import type { Catalog, Knowledge } from '#libs/sources/kit';
import { botChanges } from './changes.ts';
import { phrasing } from './phrasing.ts';
import { botUsage } from './usage.ts';

const knowledge: Knowledge = {
  common: `# opsgate's own log
audit.events(logql, {...window,limit:100}) → {events:[{at,kind,actor,request_id,...}],truncated}, newest first
audit.query(logql, window) → {series:[{labels,value}]}, with [$__range]`,
  sheets: {
    bot: `What this bot was asked and did; not changes made elsewhere. Select {kind="…"}: question (text), model (tokens), call (source, summary), decision (verdict; actor decided), write (action, zone, diff, approver, state; actor asked), outcome (question, status, route, ms).
Other labels: status, route, source, action ("dns:createRecord"). Filters: | actor="slack:U…", | request_id="…". {app="opsgate"} | changed_dns="true" is every event of the requests that changed DNS.
Never count events: use query. A write took effect only with status="applied".
\`\`\`js
const {series} = await audit.query('sum by (actor) (count_over_time({kind="question"} [$__range]))', time.last({hours:168}));
return {headline: \`\${series.length} askers in 7 days.\`, askers: series.map(s => ({actor: s.labels.actor, questions: s.value}))};
\`\`\``,
  },
};

export const recipes = [botChanges, botUsage];

export const catalog: Catalog = {
  name: 'audit',
  title: 'opsgate audit log',
  grantedByDefault: false,
  variables: { read: ['OPSGATE_AUDIT_URL', 'OPSGATE_KEY_AUDIT'], write: [] },
  policy: AuditPolicy,
  recipes,
  knowledge,
  phrasing,
};
