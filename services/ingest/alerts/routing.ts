import type { Policy } from '#libs/config';
import type { Place } from '#libs/messages';
import type { Alert } from './senders.ts';

export const INBOX: Place = { kind: 'console' };

/** Where the policy sends an alert, and whether a model may diagnose it. The first route that matches decides. */
export function routeOf({ labels }: Alert, policy: Policy['alerts']): { place: Place; diagnose: boolean } {
  const route = policy.routes.find(({ match }) =>
    Object.entries(match).every(([label, values]) => values.includes(labels[label] ?? '')),
  );
  const channel = route?.channel ?? policy.channel;
  return { place: channel ? { kind: 'channel', channel } : INBOX, diagnose: route?.diagnose ?? false };
}
