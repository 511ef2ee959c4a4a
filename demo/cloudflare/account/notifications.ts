import { seededId } from '../../synthetic/random.ts';
import { floorTo, HOUR, MINUTE } from '../../synthetic/time.ts';

/** An entry of the notification history. An alert has one for each of its recipients. */
export interface Notification {
  id: string;
  name: string;
  description: string;
  alert_type: string;
  alert_body: string;
  mechanism: string;
  mechanism_type: 'email' | 'pagerduty' | 'webhook';
  policy_id: string;
  sent: string;
}

const ALERTS = [
  [5, 'Pool health', 'load_balancing_health_alert', 'The pool tokyo is unhealthy: TCP connection failed.'],
  [19, 'Tunnel health', 'tunnel_health_event', 'The tunnel build-farm is degraded.'],
  [80, 'Universal SSL', 'universal_ssl_event_type', 'A certificate was issued for example.com.'],
] as const;

/** Newest first. */
export function seedNotifications(now: number): Notification[] {
  return ALERTS.flatMap(([hoursAgo, name, alert_type, alert_body]) =>
    ['ops@example.com', 'oncall@example.com'].map((mechanism) => ({
      id: seededId('notification', name, mechanism),
      name,
      description: '',
      alert_type,
      alert_body,
      mechanism,
      mechanism_type: 'email' as const,
      policy_id: seededId('policy', name),
      sent: new Date(floorTo(now, MINUTE) - hoursAgo * HOUR).toISOString(),
    })),
  );
}
