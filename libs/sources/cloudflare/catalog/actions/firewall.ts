// Blocks and rate limits. Their arguments are typed values, and never an expression: the approval service builds that.
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { isCountry } from '../countries.ts';
import { Id } from '../names.ts';
import { defineAction, integer, oneOf } from './definition.ts';
import { PathPattern, placeShape } from './place.ts';
import { RATE_LIMIT_PHASE, rulesetReads, updateWafRules } from './rules.ts';

const MAX_ASN = 4_294_967_295;
const MAX_USER_AGENT_LENGTH = 500;
/** The bits of an IPv6 address that come before an IPv4 address mapped into it. */
const MAPPING_BITS = 96;

export const Mode = oneOf(['block', 'challenge']);
export const Visitor = oneOf(['ip', 'asn', 'country', 'userAgent']);

/** Gives each address and range one spelling, so that two blocks of the same addresses are known to be the same. */
function canonicalRange(text: string): string | undefined {
  const [given = '', length] = text.trim().split(/\/(.*)/s);
  const isIpv6 = ipaddr.IPv6.isValid(given) && !given.includes('%');
  if (!isIpv6 && !ipaddr.IPv4.isValidFourPartDecimal(given)) return undefined;
  if (length !== undefined && !/^\d{1,3}$/.test(length)) return undefined;

  const address = ipaddr.process(given);
  const [family, width] = address.kind() === 'ipv6' ? [ipaddr.IPv6, 128] : [ipaddr.IPv4, 32];
  const bits = length === undefined ? width : Number(length) - (isIpv6 && width === 32 ? MAPPING_BITS : 0);
  if (bits < 0 || bits > width) return undefined;
  const first = family.networkAddressFromCIDR(`${address.toString()}/${bits}`).toString();
  return bits === width ? first : `${first}/${bits}`;
}

const Range = z
  .string()
  .transform((text) => canonicalRange(text) ?? '')
  .pipe(z.string().min(1, 'Expected an IP address or a range, such as 203.0.113.7 or 203.0.113.0/24'));

const Asn = z.preprocess((given) => String(given).replace(/^\s*ASN?/i, ''), integer(1, MAX_ASN)).transform(String);

const Country = z.string().trim().toUpperCase().refine(isCountry, 'Expected a country code, such as KR');

const UserAgent = z
  .string()
  .max(MAX_USER_AGENT_LENGTH)
  .regex(/^(?=.*\S)[^\p{C}\p{Zl}\p{Zp}]+$/u, 'Expected a part of a user agent, on one line');

const blockShape = { zoneId: Id, mode: Mode, ...placeShape };

export const blockVisitors = defineAction({
  name: 'waf:block',
  summary: {
    en: 'Block or challenge an address, range, ASN, country or user agent',
    ko: '주소, 대역, ASN, 국가, 유저 에이전트 차단 또는 챌린지',
  },
  optIn: true,
  timed: { aloneIfNarrow: true },
  phase: updateWafRules.phase,
  args: z.discriminatedUnion('by', [
    z.strictObject({ ...blockShape, by: z.literal('ip'), value: Range }),
    z.strictObject({ ...blockShape, by: z.literal('asn'), value: Asn }),
    z.strictObject({ ...blockShape, by: z.literal('country'), value: Country }),
    z.strictObject({ ...blockShape, by: z.literal('userAgent'), value: UserAgent }),
  ]),
  footprint: ({ zoneId, mode, by, value, hosts, path }) => ({
    target: `block ${zoneId} ${JSON.stringify([mode, by, value, hosts, path])}`,
    affects: [rulesetReads(zoneId, updateWafRules.phase)],
    result: { phase: updateWafRules.phase, kind: 'zone' },
  }),
});
export type BlockArgs = z.infer<typeof blockVisitors.args>;

export const limitRate = defineAction({
  name: 'waf:rateLimit',
  summary: { en: 'Limit how often one address may request a path', ko: '경로에 주소별 레이트 리밋 적용' },
  optIn: true,
  timed: { aloneIfNarrow: true },
  phase: RATE_LIMIT_PHASE,
  args: z.strictObject({
    ...blockShape,
    path: PathPattern,
    requests: integer(1, 1_000_000_000),
    perSeconds: integer(1, 31 * 86_400),
  }),
  footprint: ({ zoneId, hosts, path }) => ({
    target: `rate limit ${zoneId} ${JSON.stringify([hosts, path])}`,
    affects: [rulesetReads(zoneId, RATE_LIMIT_PHASE)],
    result: { phase: RATE_LIMIT_PHASE, kind: 'zone' },
  }),
});
export type RateLimitArgs = z.infer<typeof limitRate.args>;
