// Realistic audit events, with which the audit benchmark fills its database.
import { hash } from 'node:crypto';
import type { AuditEvent } from '#libs/messages';

const RECIPES = ['dns.list', 'traffic.total', 'ssl.mode', 'waf.top', 'zones.list'];
const PROGRAM =
  "const zone = await cloudflare.zone('example.com');\nreturn cloudflare.list(`/zones/${zone.id}/dns_records`);";

type Step = [service: string, kind: AuditEvent['kind'], detail: AuditEvent['detail']];

/** Hashed, because real ids are random, and random keys are the slowest to index. */
export const requestId = (request: number): string => hash('md5', String(request));

/** The events of one request. One in 7 goes to the model, one in 50 changes DNS, and one in 40 fails. */
export function requestEvents(request: number, at: number): AuditEvent[] {
  const byModel = request % 7 === 0;
  const recipe = byModel ? undefined : RECIPES[request % RECIPES.length];
  const text = `how is site-${request % 300}.example.com doing this afternoon?`;
  const call = (outcome: string): Step => [
    'query',
    'call',
    {
      source: 'cloudflare',
      instance: 'default',
      summary: `GET /zones?page=${request % 9}`,
      outcome,
      ms: request % 200,
    },
  ];
  const diff = { before: null, after: { type: 'A', name: `host-${request}.example.com`, content: '192.0.2.1' } };
  const write = {
    source: 'cloudflare',
    action: 'dns:createRecord',
    zone: 'example.com',
    diff,
    approver: 'slack:U0BOB',
  };
  const status = request % 40 === 1 ? 'failed' : 'answered';

  const modelSteps: Step[] = [
    ['query', 'model', { purpose: 'program', tokens: 900, sent: [{ role: 'user', content: text }], reply: PROGRAM }],
    ['query', 'program', { code: PROGRAM }],
  ];
  const changeSteps: Step[] = [
    ['approval', 'plan', { diff: [diff], highRisk: false }],
    ['approval', 'decision', { verdict: 'approve', counted: true }],
    ['approval', 'intent', write],
    ['approval', 'write', { ...write, state: 'applied' }],
  ];
  const steps: Step[] = [
    ['ingest', 'question', { text, timezone: 'Asia/Seoul' }],
    ['classifier', 'classification', { by: 'rules', intent: 'read', topics: ['dns'], recipe }],
    ...(byModel ? modelSteps : []),
    call('ok'),
    call(status === 'failed' ? 'failed' : 'ok'),
    ...(request % 50 === 0 ? changeSteps : []),
    [
      'ingest',
      'outcome',
      { status, route: byModel ? 'model' : 'recipe', recipe, headline: '12 records.', ms: request % 900 },
    ],
  ];

  const id = requestId(request);
  return steps.map(([service, kind, detail], step) => ({
    id: `${id}:${kind}:${kind === 'question' ? 'asked' : step}`,
    at: new Date(at + step).toISOString(),
    service,
    kind,
    requestId: id,
    actor: `slack:U0${request % 40}`,
    place: 'slack:C0OPS',
    detail,
  }));
}
