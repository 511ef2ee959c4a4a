import { z } from 'zod';

/** Where opsgate shows something that nobody is waiting for, such as the result of a watch. */
export const Place = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('channel'), channel: z.string() }),
  /** The direct messages of the Slack member with this user id. */
  z.object({ kind: z.literal('direct'), user: z.string() }),
  /** The console's inbox. With an `owner`, such as `key:dana`, it is for that key alone. */
  z.object({ kind: z.literal('console'), owner: z.string().optional() }),
]);
export type Place = z.infer<typeof Place>;

/** Whether more than one person can read what is shown there. */
export function isSharedPlace(place: Place): boolean {
  return place.kind === 'channel' || (place.kind === 'console' && place.owner === undefined);
}

/** Equal for equal places, and for no others. */
export function placeId(place: Place): string {
  if (place.kind === 'console') return `console:${place.owner ?? ''}`;
  return place.kind === 'channel' ? `channel:${place.channel}` : `direct:${place.user}`;
}
