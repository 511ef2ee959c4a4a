// Cloudflare's settings in `opsgate.yaml`, and the source's own rules for a plan.
import { domainToASCII } from 'node:url';
import { z } from 'zod';
import { refusal } from '#libs/base';
import type { Config } from '#libs/config';
import type { Preview } from '#libs/messages';
import type { PlanReview } from '#libs/sources/kit';
import { AcceptedFindings } from './review.ts';

/** The `cloudflare` section of `opsgate.yaml`. The defaults leave a fifth of each quota to people's dashboards. */
export const CloudflarePolicy = z.strictObject({
  requestsPer5Minutes: z
    .int()
    .min(10)
    .max(1_000_000)
    .default(960)
    .describe(
      "API calls for an instance's two tokens together, or for each if an account owns one, across all replicas. GraphQL queries count here too.",
    ),
  graphqlPer5Minutes: z.int().min(10).max(1_000_000).default(240).describe('GraphQL queries, counted in the same way.'),
  acceptedFindings: AcceptedFindings,
});
export type CloudflarePolicy = z.infer<typeof CloudflarePolicy>;

const name = z.string().trim().toLowerCase();

/** Cloudflare's keys at the top level of `opsgate.yaml`. */
export const ZonePolicy = z.object({
  defaultZone: name.optional().describe('The zone of a question that names none. Never that of a change.'),
  protectedZones: z
    .array(
      name
        .transform((zone) => domainToASCII(zone).replace(/\.$/, ''))
        .pipe(z.string().regex(/^[a-z\d-]+(\.[a-z\d-]+)+$/, 'Use a zone name such as example.com')),
    )
    .default([])
    .describe('Zones that take no change, whoever approves.'),
});

export function requireUnprotected({ zone }: Preview, config: Config): void {
  if (zone === undefined || !ZonePolicy.parse(config).protectedZones.includes(zone)) return;
  throw refusal('zone_protected', {
    en: `${zone} is a protected zone, which takes no change from here. Nothing was changed.`,
    ko: `${zone} 존은 보호되어 있어 여기서 변경할 수 없습니다. 아무것도 변경하지 않았습니다.`,
  });
}

const MANY_ZONES = 10;

/** Marks a plan that changes many zones as high risk, even if each step is harmless. */
export function reviewReach(previews: Preview[]): PlanReview {
  const zones = new Set(previews.flatMap(({ zone }) => zone ?? [])).size;
  if (zones <= MANY_ZONES) return { highRisk: false, warnings: [] };
  return { highRisk: true, warnings: [{ en: `This changes ${zones} zones.`, ko: `존 ${zones}개를 변경합니다.` }] };
}
