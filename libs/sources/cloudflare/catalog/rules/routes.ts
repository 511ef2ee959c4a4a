// Compiles the allow-list into routes that a path can be matched against.
import { ALLOW_LIST } from './allow-list.ts';
import { compileTemplate, type Matcher } from './template.ts';

interface Paging {
  /** The largest page to ask for. */
  size: number;
  sizeParameter?: 'limit';
  /**
   * Set when the list has numbered pages. If a reply has no totals, only a short page shows that the list has ended.
   */
  numbered?: true;
}

export interface Route {
  template: string;
  permission: string;
  /** How to page through the list, if that is known. Other lists are read in pages of Cloudflare's default size. */
  paging: Paging | undefined;
  match: Matcher;
}

const PAGING: Record<string, Paging> = {
  '/zones': { size: 50, numbered: true },
  '/accounts': { size: 50, numbered: true },
  // Cloudflare allows millions of records in a page, but this size keeps one reply to a few megabytes.
  'Z/dns_records': { size: 5_000, numbered: true },
  'Z/ssl/certificate_packs': { size: 50, numbered: true },
  'Z/custom_certificates': { size: 50, numbered: true },
  'Z/custom_hostnames': { size: 50, numbered: true },
  'Z/rulesets': { size: 50 },
  'A/rulesets': { size: 50 },
  'A/rules/lists/{id}/items': { size: 500 },
  'Z/firewall/access_rules/rules': { size: 100, numbered: true },
  'Z/email/routing/rules': { size: 50, numbered: true },
  'A/cfd_tunnel': { size: 1_000, numbered: true },
  'A/alerting/v3/history': { size: 1_000, numbered: true },
  'A/r2/buckets': { size: 1_000 },
  'A/audit_logs': { size: 1_000, numbered: true },
  'A/logs/audit': { size: 1_000, sizeParameter: 'limit' },
};

export function expandScope(route: string): string {
  return route.replace(/^Z/, '/zones/{zone}').replace(/^A/, '/accounts/{account}');
}

function listAndItem(entry: string): string[] {
  const [list = entry, item] = entry.split(/[[\]]/);
  return item ? [list, list + item] : [list];
}

export const readRoutes: Route[] = Object.entries(ALLOW_LIST).flatMap(([permission, entries]) =>
  entries.flatMap(listAndItem).map((route) => {
    const template = expandScope(route);
    return { template, permission, paging: PAGING[route], match: compileTemplate(template) };
  }),
);
