// The replies of XINFO.
import { z } from 'zod';
import type { SendCommand } from './connection.ts';
import { idTime } from './entries.ts';

/** Redis writes a map as `[name, value, name, value]`. */
const Pairs = z
  .array(z.unknown())
  .transform((flat) =>
    Object.fromEntries(flat.flatMap((name, at) => (at % 2 === 0 ? [[String(name), flat[at + 1]]] : []))),
  );

const Position = z.tuple([z.string(), z.unknown()]).transform(([id]) => ({ id, at: idTime(id) }));

export const StreamInfo = Pairs.pipe(
  z.object({
    length: z.number(),
    'entries-added': z.number().optional(),
    'last-generated-id': z.string(),
    'max-deleted-entry-id': z.string().default('0-0'),
    'first-entry': Position.nullable(),
    'last-entry': Position.nullable(),
  }),
);
export type StreamInfo = z.infer<typeof StreamInfo>;

const GroupInfo = Pairs.pipe(
  z.object({
    name: z.string(),
    consumers: z.number(),
    pending: z.number(),
    'last-delivered-id': z.string(),
    lag: z.number().nullish(),
  }),
);
export type GroupInfo = z.infer<typeof GroupInfo>;

export async function readGroups(send: SendCommand, key: string): Promise<GroupInfo[]> {
  return send(z.array(GroupInfo), 'XINFO', 'GROUPS', key);
}
