import { z } from 'zod';
import { shipped } from '#libs/base';

/** Written by `dev/scripts/generate-routes.ts` from the installed `cloudflare` package. */
export const ROUTE_CATALOG_FILE = shipped('libs/sources/cloudflare/catalog/routes.generated.json');

const RouteEntry = z.object({
  method: z.literal('GET'),
  path: z.string(),
  summary: z.string(),
  /** Parameter names, with their values where those are few. */
  query: z.array(z.string()),
  /** The fields of the result, or of each of its rows. */
  fields: z.array(z.string()),
});
export type RouteEntry = z.infer<typeof RouteEntry>;

export const RouteCatalog = z.object({ version: z.literal(1), routes: z.array(RouteEntry) });
export type RouteCatalog = z.infer<typeof RouteCatalog>;
