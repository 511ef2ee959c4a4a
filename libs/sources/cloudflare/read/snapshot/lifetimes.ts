// Which replies the snapshot keeps, and for how long. A route that is not listed here is always read live.
import { z } from 'zod';
import { isRecord } from '#libs/base';
import { expandScope } from '../../catalog/rules/routes.ts';
import { DAY_MS, HOUR_MS } from './limits.ts';

/**
 * How long a reply may be kept: a day if the audit log shows every change to it, at most an hour if it can change with
 * no entry, and not at all if it is not what the route should give.
 */
export type Lifetime = (reply: unknown) => number;

const logged: Lifetime = (reply) => (isRecord(reply) || Array.isArray(reply) ? DAY_MS : 0);
const unlogged: Lifetime = (reply) => Math.min(logged(reply), HOUR_MS);

const Settings = z.array(z.object({ id: z.string(), value: z.unknown(), time_remaining: z.number().catch(0) }));

/** Development mode turns itself off after three hours. */
const settings: Lifetime = (reply) => {
  const all = Settings.safeParse([reply].flat()).data;
  if (!all?.length) return 0;
  const mode = all.find(({ id, value }) => id === 'development_mode' && value === 'on');
  if (!mode) return DAY_MS;
  return mode.time_remaining > 0 ? Math.min(mode.time_remaining * 1_000, HOUR_MS) : HOUR_MS;
};

/** DNSSEC that is pending or failing moves on when the registrar's DS record does. */
const dnssec: Lifetime = (reply) => {
  if (!isRecord(reply) || typeof reply.status !== 'string') return 0;
  return reply.status === 'active' || reply.status === 'disabled' ? DAY_MS : HOUR_MS;
};

/** Null stands for a phase that has no ruleset yet, or for a zone that has too many records to keep. */
const loggedOrNull: Lifetime = (reply) => (reply === null ? DAY_MS : logged(reply));

const ROUTES: [Lifetime, string][] = [
  [settings, 'Z/settings Z/settings/{setting}'],
  [dnssec, 'Z/dnssec'],
  [loggedOrNull, 'Z/dns_records Z/rulesets/phases/{phase}/entrypoint'],
  [logged, 'Z/ssl/universal/settings Z/bot_management Z/pagerules Z/workers/routes Z/load_balancers'],
  [logged, 'Z/argo/tiered_caching Z/cache/tiered_cache_smart_topology_enable Z/cache/cache_reserve'],
  [logged, 'Z/email/routing Z/email/routing/rules Z/email/routing/rules/catch_all'],
  // Cloudflare activates zones, and issues and renews certificates, by itself.
  [unlogged, 'Z Z/ssl/certificate_packs Z/custom_certificates Z/custom_hostnames /certificates'],
  // These include what others own: Cloudflare's managed rulesets, and a user's access rules.
  [unlogged, 'Z/rulesets Z/rulesets/{id} Z/firewall/access_rules/rules'],
];

/** By route template. */
export const LIFETIMES = new Map(
  ROUTES.flatMap(([lifetime, routes]) => routes.split(' ').map((route) => [expandScope(route), lifetime] as const)),
);
