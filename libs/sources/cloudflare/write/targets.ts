import { z } from 'zod';
import type { Step } from '#libs/messages';
import { purgeUrls } from '../catalog/actions/purge.ts';

const Place = z.object({
  zoneId: z.string().optional(),
  accountId: z.string().optional(),
  account: z.object({ id: z.string() }).optional(),
});

/**
 * The whole zone, or the account for what is in no zone: a record is checked against its neighbours, and a rule
 * against its ruleset. A purge checks nothing and changes nothing that another step checks, so it waits for none.
 */
export function targetsOf({ action, args }: Step): string[] {
  if (action === purgeUrls.name) return [];
  const { zoneId, accountId, account } = Place.parse(args);
  return [zoneId, accountId, account?.id].filter((id) => id !== undefined);
}
