// Turns an audit event into what is stored: a few columns, a JSON line, and the labels that LogQL selects by.
import type { Labels } from '#libs/logql';
import type { AuditEvent } from '#libs/messages';
import type { EventRow } from './schema.ts';

/**
 * An audit event, or one of the two kinds of event that the audit service writes itself. The bus does not accept those
 * two kinds, so no other service can forge them.
 */
export type Event = Omit<AuditEvent, 'kind'> & { kind: AuditEvent['kind'] | 'policy' | 'retention' };

type Described = Pick<EventRow, 'id' | 'request_id' | 'actor' | 'place' | 'changed' | 'tokens' | 'ms' | 'line'>;

const FAILED = ['failed', 'unknown', 'partly_applied'];
const REFUSED = ['refused', 'denied', 'expired'];
/**
 * The statuses of later replies to a change. They get no `covered` label, since the first reply was counted already.
 */
const LATER_STATUSES = ['applied', 'partly_applied', 'rejected', 'expired'];

/** Accepts only a short name as a label's value, since each new value creates a new stream. */
const asLabel = (value: unknown): string | undefined =>
  typeof value === 'string' && /^[\w:.-]{1,64}$/.test(value) ? value : undefined;

const asAmount = (value: unknown): number | null =>
  typeof value === 'number' && value >= 0 && value < 1e12 ? Math.round(value) : null;

export function ownEvent(kind: 'policy' | 'retention', id: string, now: number, detail: Event['detail']): Event {
  const at = new Date(now).toISOString();
  return { id, at, service: 'audit', kind, requestId: id, actor: 'opsgate', place: 'audit', detail };
}

function labelsOfKind({ kind, detail }: Event): Record<string, string | undefined> {
  const source = asLabel(detail.source);
  switch (kind) {
    case 'outcome': {
      const [status, route] = [asLabel(detail.status), asLabel(detail.route)];
      // With no model connected, a question that needs one fails before it has a route.
      const counts = route ? route !== 'code' && !LATER_STATUSES.includes(status ?? '') : status === 'failed';
      return { status, route, covered: counts ? String(route === 'recipe') : undefined };
    }
    case 'call':
      return { status: asLabel(detail.outcome), source };
    case 'decision':
      return { status: detail.counted === false ? 'denied' : asLabel(detail.verdict) };
    case 'intent':
    case 'write':
      return { status: asLabel(detail.state), source, action: asLabel(detail.action) };
    default:
      return {};
  }
}

function levelOf({ kind, detail }: Event, status = ''): string {
  if (FAILED.includes(status) || detail.error !== undefined) return 'error';
  const incomplete = status === 'answered' && detail.complete === false;
  return REFUSED.includes(status) || kind === 'access_denied' || incomplete ? 'warn' : 'info';
}

/** The event's columns, and its stream's labels as JSON. */
export function describe(event: Event): { columns: Described; labels: string } {
  const { id, service, kind, requestId: request_id, actor, place, detail } = event;
  const own = labelsOfKind(event);
  const labels = { app: 'opsgate', service, kind, level: levelOf(event, own.status), ...own } satisfies Partial<Labels>;
  const line: Event['detail'] = { kind, actor, place, request_id };
  for (const name in detail) line[name in line ? `detail_${name}` : name] = detail[name];
  const tookEffect = kind === 'write' && (own.status === 'applied' || own.status === 'unknown');
  const columns = {
    id,
    request_id,
    actor,
    place,
    changed: (tookEffect && own.action?.split(':')[0]) || null,
    tokens: kind === 'model' ? (asAmount(detail.tokens) ?? 0) : null,
    ms: asAmount(detail.ms),
    line: JSON.stringify(line),
  };
  return { columns, labels: JSON.stringify(labels) };
}
