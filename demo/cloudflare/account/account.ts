import { domainToASCII } from 'node:url';
import { seededId } from '../../synthetic/random.ts';
import { seedProjects, seedWorkers, type Project, type Worker } from './apps.ts';
import { seedAuditLog, type AuditEntry } from './audit-log.ts';
import { seedBuckets, type Bucket } from './buckets.ts';
import { seedNotifications, type Notification } from './notifications.ts';
import { lazily, seedZones, type Zone } from './zones.ts';
import type { Token } from './tokens.ts';

const MAX_ZONES = 3000;

export interface AccountOptions {
  /** The seed of all generated data. Another seed gives other ids, tokens and figures. */
  seed: number;
  /** How many zones, up to 3,000. */
  zones: number;
  /** Renames every zone, for a second account: with `eu`, example.com becomes eu-example-com.example. */
  zonePrefix?: string;
  /** How long after a change the audit log begins to show it. The default is at once. */
  auditLagMs?: number;
}

export interface Account {
  id: string;
  name: string;
  tokens: Token[];
  zones: Zone[];
  buckets: Bucket[];
  workers: Worker[];
  /** The account's Pages projects. */
  projects: Project[];
  /** Whether the account has the contract that is needed to use R2's FedRAMP jurisdictions. */
  fedramp: boolean;
  /** The account's audit entries, newest first. */
  auditLog: AuditEntry[];
  /** The notifications that were sent, newest first. */
  notifications: Notification[];
  /** The API does not yet show an audit entry that is younger than this. */
  auditLagMs: number;
  /** Analytics younger than this show half of their real figures. */
  unsettledMs: number;
  /** Finds a zone by name. Throws when there is no such zone. */
  zone: (name: string) => Zone;
  /** Returns a new id for a resource that is created through the API. */
  nextId: () => string;
}

export function createAccount(options: AccountOptions, tokens: Token[], now: number): Account {
  if (!Number.isInteger(options.zones) || options.zones < 0 || options.zones > MAX_ZONES) {
    throw new RangeError(`The demo holds 0 to ${MAX_ZONES} zones, not ${options.zones}.`);
  }
  const id = seededId('account', options.seed);
  const zones = seedZones(id, options, now);
  const seeded = [...zones];
  let made = 0;

  const account: Account = lazily(
    {
      id,
      name: options.seed === 1 ? 'Demo Account' : `Demo Account ${options.seed}`,
      tokens,
      zones,
      buckets: seedBuckets(id, zones),
      fedramp: false,
      auditLagMs: options.auditLagMs ?? 0,
      unsettledMs: 0,
      zone(name: string): Zone {
        const zone = account.zones.find((candidate) => candidate.name === domainToASCII(name));
        if (zone === undefined) throw new Error(`The demo account has no zone ${name}.`);
        return zone;
      },
      nextId: () => seededId(id, 'made', ++made),
    },
    {
      auditLog: () => seedAuditLog(id, seeded, now),
      notifications: () => seedNotifications(now),
      workers: () => seedWorkers(now),
      projects: () => seedProjects(now),
    },
  );
  return account;
}
