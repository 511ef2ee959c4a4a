import { z } from 'zod';
import { shipped } from '#libs/base';

/**
 * The file that lists the API's read routes. `dev/scripts/generate-routes.ts` generates it from the installed
 * `cloudflare` package.
 */
export const ROUTE_CATALOG_FILE = shipped('libs/sources/cloudflare/catalog/routes.generated.json');

const RouteEntry = z.object({
  method: z.literal('GET'),
  path: z.string(),
  summary: z.string(),
  /** The names of the query parameters. A parameter with only a few possible values also lists them. */
  query: z.array(z.string()),
  /** The fields of the result, or of each of its rows. */
  fields: z.array(z.string()),
});
export type RouteEntry = z.infer<typeof RouteEntry>;

export const RouteCatalog = z.object({ version: z.literal(1), routes: z.array(RouteEntry) });
export type RouteCatalog = z.infer<typeof RouteCatalog>;
