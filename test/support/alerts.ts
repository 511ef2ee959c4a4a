// Bodies as Alertmanager sends them, and a way to deliver one.
export const FIRING = '0001-01-01T00:00:00Z';

export function alertOf(labels: Record<string, string>, more: object = {}) {
  return {
    status: 'firing',
    labels,
    annotations: {},
    startsAt: new Date().toISOString(),
    endsAt: FIRING,
    fingerprint: JSON.stringify(labels),
    ...more,
  };
}

type Alert = ReturnType<typeof alertOf>;

export const resolved = (alert: Alert, endsAt = new Date().toISOString()) => ({ ...alert, status: 'resolved', endsAt });

export const bodyOf = (groupKey: string, ...alerts: Alert[]) => ({
  version: '4',
  groupKey,
  status: alerts.some(({ status }) => status === 'firing') ? 'firing' : 'resolved',
  alerts,
});

/** Returns the status. */
export async function deliver(url: string, sender: string, body: unknown, headers: Record<string, string>) {
  const response = await fetch(`${url}/v1/alerts/${sender}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  await response.arrayBuffer();
  return response.status;
}
