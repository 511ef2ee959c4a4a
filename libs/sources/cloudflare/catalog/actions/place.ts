// The part of a zone that a block or a rate limit applies to.
import { z } from 'zod';
import { HostName } from '../names.ts';

const MAX_HOSTS = 20;
const MAX_PATH_LENGTH = 500;

/**
 * An exact path, or a prefix, which ends in `*`. A path that ends in `/` becomes a prefix. Spaces and other scripts are
 * percent-encoded, as a browser sends them.
 */
export const PathPattern = z
  .string()
  .trim()
  .regex(/^\/[^*?#\p{C}]*\*?$/u, 'Expected a path such as /login or /api/*, with no query and no * inside it')
  .transform((path) => path.replaceAll(/[^!-~]+/g, encodeURI).replace(/\/$/, '/*'))
  .pipe(z.string().max(MAX_PATH_LENGTH));

export const placeShape = {
  /** Absent for every host of the zone. */
  hosts: z
    .array(HostName)
    .min(1)
    .max(MAX_HOSTS)
    .transform((hosts) => [...new Set(hosts)].sort())
    .optional(),
  path: PathPattern.optional(),
};
export type Place = z.infer<z.ZodObject<typeof placeShape>>;

/** The start of the paths that a prefix stands for. Undefined for an exact path. */
export const prefixOf = (path: string): string | undefined => (path.endsWith('*') ? path.slice(0, -1) : undefined);
