// Checks a rate limiting rule against what the zone's plan allows.
import { z } from 'zod';
import type { RuleDefinition } from '../account/rulesets.ts';
import type { Plan } from '../account/zones.ts';

const SECONDS = [
  10, 15, 20, 30, 40, 45, 60, 90, 120, 180, 240, 300, 480, 600, 900, 1200, 1800, 2400, 3600, 65_535, 86_400,
];

const ON_FREE = ['http.request.uri.path', 'cf.bot_management.verified_bot'];
const ON_PRO = [...ON_FREE, 'http.host', 'http.request.uri', 'http.request.full_uri', 'http.request.uri.query'];
const ON_BUSINESS = [...ON_PRO, 'http.request.method', 'ip.src', 'http.user_agent'];

const PLANS: Record<Plan, { period: number; timeout: number; fields?: string[] }> = {
  free: { period: 10, timeout: 10, fields: ON_FREE },
  pro: { period: 60, timeout: 3600, fields: ON_PRO },
  business: { period: 600, timeout: 86_400, fields: ON_BUSINESS },
  enterprise: { period: 65_535, timeout: 86_400 },
};

const RateLimit = z.looseObject({
  characteristics: z.array(z.string()).refine((names) => names.includes('cf.colo.id')),
  period: z.int(),
  requests_per_period: z.int().min(1),
  mitigation_timeout: z.int().default(0),
});

/** `fields` are those that the rule's expression names. */
export function rateLimitFault(
  { action, ratelimit }: RuleDefinition,
  fields: string[],
  plan: Plan,
): string | undefined {
  const limit = RateLimit.safeParse(ratelimit).data;
  if (!limit) return 'ratelimit needs a period, requests_per_period, and characteristics that include cf.colo.id';
  const allowed = PLANS[plan];
  const { period, mitigation_timeout: timeout } = limit;
  if (!SECONDS.includes(period) || period > allowed.period) return `not entitled to use the period ${period}`;

  const isTimeoutAllowed = SECONDS.includes(timeout) && timeout <= allowed.timeout;
  const mustThrottle = plan !== 'enterprise' && action !== 'block';
  const isRight = timeout === 0 ? mustThrottle || plan === 'enterprise' : isTimeoutAllowed && !mustThrottle;
  if (!isRight) return `not entitled to use the mitigation timeout ${timeout}`;
  const withheld = fields.find((field) => allowed.fields?.includes(field) === false);
  return withheld && `not entitled to use the field ${withheld} in a rate limiting rule`;
}
