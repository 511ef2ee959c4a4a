import { domainToASCII } from 'node:url';
import { between, cycle, seededId, seededRandom, weighted } from '../../synthetic/random.ts';
import { DAY, timestamp } from '../../synthetic/time.ts';
import type { AccountOptions } from './account.ts';
import {
  seedCertificatePacks,
  seedCustomCertificates,
  type CertificatePack,
  type CustomCertificate,
} from './certificates.ts';
import { seedRecords, type DnsRecord } from './records.ts';
import { seedPageRules, seedRulesets, type PageRule, type Ruleset } from './rulesets.ts';
import { seedSettings, type Setting } from './settings.ts';

export type Plan = 'free' | 'pro' | 'business' | 'enterprise';

/**
 * Decides what a zone is filled with. `com`, `net` and `org` are example.com, example.net and example.org, which have
 * the richest data. `new` is a zone that was made through the API.
 */
export type ZoneRole = 'com' | 'net' | 'org' | 'large' | 'ordinary' | 'new';

/** A zone's basic facts. Its records, settings, certificates and rules are generated from these. */
export interface ZoneFacts {
  id: string;
  /** The zone's name, in punycode. */
  name: string;
  role: ZoneRole;
  /** The zone's position in the generated list. The position decides what the zone contains. */
  index: number;
  plan: Plan;
  status: 'active' | 'pending';
  paused: boolean;
  type: string;
  createdOn: string;
  /** The mean number of requests in an hour. Zero gives no analytics at all. */
  requestsPerHour: number;
}

export interface Zone extends ZoneFacts {
  dnssec: boolean;
  /** Whether DNSSEC was turned on, and still waits for its DS record at the registrar. */
  dnssecPending: boolean;
  /** Makes every GraphQL query that reads this zone fail, as when its plan lacks a dataset. */
  analyticsDenied: boolean;
  /** Bodies of the latest purges, oldest first. */
  purges: object[];
  records: DnsRecord[];
  settings: Record<string, Setting>;
  certificatePacks: CertificatePack[];
  customCertificates: CustomCertificate[];
  rulesets: Ruleset[];
  pageRules: PageRule[];
}

type ZoneSpec = Pick<ZoneFacts, 'name'> & Partial<ZoneFacts>;

const FIXED_ZONES: ZoneSpec[] = [
  { name: 'example.com', role: 'com', plan: 'enterprise', requestsPerHour: 240_000 },
  { name: 'example.org', role: 'org', plan: 'pro', requestsPerHour: 90_000 },
  { name: 'example.net', role: 'net', plan: 'free', requestsPerHour: 30_000 },
  { name: 'many-records.example', role: 'large', plan: 'business' },
  { name: 'no-traffic.example', plan: 'free', requestsPerHour: 0 },
  { name: '한글.example', plan: 'pro' },
];

const FIRST_WORDS = 'amber brisk cedar delta ember frost granite harbor indigo juniper kite lunar maple north opal';
const SECOND_WORDS =
  'shop games media labs pay news travel books cloud studio foods health maps music school sports tools';
const PLANS = weighted<Plan>([6, 'free'], [3, 'pro'], [1, 'business'], [1, 'enterprise']);

function ordinary(index: number): ZoneSpec {
  const [firsts, seconds] = [FIRST_WORDS.split(' '), SECOND_WORDS.split(' ')];
  // The lengths of the two word lists share no factor, so every pair of words is used once before any pair repeats.
  const round = Math.floor(index / (firsts.length * seconds.length));
  const name = `${cycle(firsts, index)}-${cycle(seconds, index)}${round || ''}.${index % 4 ? 'example' : 'test'}`;
  if (index % 37 === 9) return { name, status: 'pending', requestsPerHour: 0 };
  if (index % 41 === 12) return { name, paused: true, requestsPerHour: 0 };
  return { name };
}

export function isFeatured({ role }: ZoneFacts): boolean {
  return role === 'com' || role === 'net' || role === 'org';
}

export function createZone(facts: ZoneFacts, now: number): Zone {
  return lazily(
    {
      ...facts,
      dnssec: facts.status === 'active' && facts.index % 3 === 0,
      dnssecPending: facts.status === 'active' && facts.index % 90 === 89,
      analyticsDenied: false,
      purges: [],
    },
    {
      records: () => seedRecords(facts),
      settings: () => seedSettings(facts),
      certificatePacks: () => seedCertificatePacks(facts, now),
      customCertificates: () => seedCustomCertificates(facts, now),
      rulesets: () => seedRulesets(facts),
      pageRules: () => seedPageRules(facts),
    },
  );
}

export function seedZones(accountId: string, { zones: length, zonePrefix }: AccountOptions, now: number): Zone[] {
  const random = seededRandom(accountId, 'zones');
  const zones = Array.from({ length }, (_, index) => {
    const spec = FIXED_ZONES[index] ?? ordinary(index);
    const name = zonePrefix ? `${zonePrefix}-${spec.name.replace(/\.(com|net|org)$/, '-$1.example')}` : spec.name;
    const facts: ZoneFacts = {
      id: seededId(accountId, name),
      role: 'ordinary',
      index,
      plan: cycle(PLANS, index),
      status: 'active',
      paused: false,
      type: 'full',
      createdOn: timestamp(Date.UTC(2019, 0, 1) + between(random, 0, 1800) * DAY),
      requestsPerHour: Math.round(100 * 400 ** random()),
      ...spec,
      name: domainToASCII(name),
    };
    return createZone(facts, now);
  });
  // example.org goes last, where a client that reads only the first page misses it.
  return [...zones.filter(({ role }) => role !== 'org'), ...zones.filter(({ role }) => role === 'org')];
}

/** Adds properties to `base` that are computed on first use. After that they are ordinary, writable properties. */
export function lazily<Base extends object, Parts>(
  base: Base,
  makers: { [Name in keyof Parts]: () => Parts[Name] },
): Base & Parts {
  for (const [name, make] of Object.entries<() => unknown>(makers)) {
    const set = (value: unknown): unknown => {
      Object.defineProperty(base, name, { value, writable: true });
      return value;
    };
    Object.defineProperty(base, name, { configurable: true, enumerable: true, get: () => set(make()), set });
  }
  return base as Base & Parts;
}
