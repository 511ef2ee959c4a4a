// Reads the webhook of each sender as one shape. All of its text is untrusted.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { isRecord } from '#libs/base';

export const Sender = z.enum(['alertmanager', 'grafana', 'cloudflare']);
export type Sender = z.infer<typeof Sender>;

export type Labels = Record<string, string>;

export interface Alert {
  /** The same for each report of one condition, and again when that condition comes back. */
  fingerprint: string;
  startsAt: string;
  /** False if `startsAt` is only when the report was made, so that it differs between repeats. */
  isStartKnown: boolean;
  /** Set once it is resolved. */
  endsAt: string | undefined;
  labels: Labels;
  annotations: Labels;
}

/** One webhook, which is about one group of alerts. */
export interface Delivery {
  sender: Sender;
  groupKey: string;
  alerts: Alert[];
  /** How many alerts the sender left out. */
  truncated: number;
  /** Set when the sender says that nothing in the group fires any more. */
  isOver: boolean;
  isTest: boolean;
}

/** A sender's clock may be wrong, and Go writes "no time" as the year 1. */
const EARLIEST_MS = Date.UTC(2000, 0);

/** Only a body with no alerts to find is refused. A sender does not retry that, so an odd field is passed over. */
const Text = z.string().catch('');
const Labels = z
  .unknown()
  .optional()
  .transform((given): Labels => {
    const pairs = Object.entries(isRecord(given) ? given : {});
    const plain = pairs.filter(([, value]) => value !== '' && ['string', 'number', 'boolean'].includes(typeof value));
    return Object.fromEntries(plain.map(([name, value]) => [name, String(value)]));
  });

const Grouped = z.object({
  status: Text,
  groupKey: Text,
  groupLabels: Labels,
  orgId: z.number().catch(0),
  truncatedAlerts: z.int().nonnegative().catch(0),
  alerts: z.array(
    z.object({
      status: Text,
      labels: Labels,
      annotations: Labels,
      startsAt: Text,
      endsAt: Text,
      fingerprint: Text,
      generatorURL: Text,
      valueString: Text,
    }),
  ),
});

const Notification = z.object({
  text: z.string(),
  name: Text,
  data: Labels,
  ts: z.number().catch(0),
  policy_id: Text,
  policy_name: Text,
  alert_type: Text,
  alert_correlation_id: Text,
  alert_event: Text,
});

export const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts)).slice(0, 24);

const sorted = (labels: Labels): string[][] => Object.entries(labels).sort(([a], [b]) => (a < b ? -1 : 1));

const filled = (labels: Record<string, string | null | undefined>): Labels => Labels.parse(labels);

function instant(ms: number): string | undefined {
  return ms >= EARLIEST_MS && ms < Date.UTC(3000, 0) ? new Date(ms).toISOString() : undefined;
}

/** Grafana sends Alertmanager's body, with some fields added. */
function readGrouped(sender: Sender, body: unknown, receivedAt: string): Delivery {
  const { status, groupKey, groupLabels, orgId, truncatedAlerts, alerts: given } = Grouped.parse(body);
  const alerts = given.map(({ labels, annotations, ...alert }): Alert => {
    const startsAt = instant(Date.parse(alert.startsAt));
    const isResolved = (alert.status || status) === 'resolved';
    const query = URL.parse(alert.generatorURL)?.searchParams.get('g0.expr');
    return {
      fingerprint: alert.fingerprint || digest(sorted(labels)),
      startsAt: startsAt ?? receivedAt,
      isStartKnown: startsAt !== undefined,
      endsAt: isResolved ? (instant(Date.parse(alert.endsAt)) ?? receivedAt) : undefined,
      labels,
      annotations: { ...filled({ query, values: alert.valueString }), ...annotations },
    };
  });
  return {
    sender,
    groupKey: digest(orgId, groupKey || [sorted(groupLabels), alerts[0]?.labels.alertname]),
    alerts,
    truncated: truncatedAlerts,
    isOver: status === 'resolved' && truncatedAlerts === 0,
    isTest: sender === 'grafana' && alerts.every(({ labels }) => labels.alertname === 'TestAlert'),
  };
}

function readNotification(body: unknown, receivedAt: string): Delivery {
  const { text, name, data, ts, policy_id, policy_name, alert_type, ...event } = Notification.parse(body);
  const labels = filled({
    alertname: name || policy_name || alert_type || 'Cloudflare',
    alert_type,
    policy: policy_name,
    zone: data.zone_name,
    host: data.target_hostname,
  });
  const fingerprint = digest(policy_id, labels.zone, event.alert_correlation_id || [alert_type, text]);
  const at = instant(ts * 1_000) ?? receivedAt;
  const endsAt = event.alert_event.endsWith('_END') ? at : undefined;
  const isBare = [name, alert_type, policy_id, ...Object.values(data)].every((value) => value === '');
  const isTest = isBare || text.startsWith('Hello World! This is a test message');
  return {
    sender: 'cloudflare',
    // Whoever presses Test again is waiting for another message.
    groupKey: isTest ? digest(receivedAt) : fingerprint,
    alerts: [
      { fingerprint, startsAt: at, isStartKnown: false, endsAt, labels, annotations: filled({ summary: text }) },
    ],
    truncated: 0,
    isOver: endsAt !== undefined,
    isTest,
  };
}

/** Throws a `ZodError` if the body is not that sender's. */
export function readDelivery(sender: Sender, body: unknown, receivedAt: string): Delivery {
  return sender === 'cloudflare' ? readNotification(body, receivedAt) : readGrouped(sender, body, receivedAt);
}
