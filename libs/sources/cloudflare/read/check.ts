// What `opsgate doctor` reports of an instance: whether its tokens work, and which permissions they lack.
import { z } from 'zod';
import { counted, OpsError } from '#libs/base';
import { variableName } from '#libs/config';
import { fault, ok, unproven, warning, type CheckOptions, type Finding, type Findings } from '#libs/sources/kit';
import { isTokenRefusal } from '../catalog/errors.ts';
import { parseHost } from '../catalog/names.ts';
import {
  permissionsFor,
  READ_PERMISSIONS,
  dashboardRow,
  TOKEN_PAGES,
  type Permission,
  type WritePermission,
} from '../catalog/permissions.ts';
import { ZonePolicy } from '../catalog/policy.ts';
import { zoneCandidates } from './directory/zone-names.ts';
import { readCredentials } from './http/read-request.ts';
import {
  createTokenProbe,
  keepRefusal,
  type Access,
  type SampleIds,
  type TokenProbe,
  type Validity,
} from './token-probe.ts';

const EXPIRY_NOTICE_MS = 14 * 24 * 3_600_000;

const Id = z.string().regex(/^\w+$/);
const Zones = z.array(z.object({ id: Id, name: z.string(), status: z.string(), account: z.object({ id: Id }) }));

/** A token, and the variable that holds it. */
type NamedProbe = TokenProbe & { variable: string };

const permissionNames = (permissions: Permission[]): string => permissions.map(({ name }) => name).join(', ');

/** Checks an instance's tokens on one sample zone and its account, with about 30 reads and up to 3 dry runs. */
export async function* check(options: CheckOptions): Findings {
  const { instance, run } = options;
  const named = (name: string, token: string): NamedProbe => ({
    ...createTokenProbe(token, instance, run),
    variable: variableName(name, instance.name),
  });
  const { token, accountId } = readCredentials(instance);
  const { CLOUDFLARE_WRITE_TOKEN: writeToken, CLOUDFLARE_BASE_URL: baseUrl } = instance.variables;
  const reader = named('CLOUDFLARE_READ_TOKEN', token);
  const writer = writeToken ? named('CLOUDFLARE_WRITE_TOKEN', writeToken) : undefined;
  if (baseUrl && !/^https?:\/\//i.test(baseUrl)) {
    return yield fault(
      `${variableName('CLOUDFLARE_BASE_URL', instance.name)} is not an address.`,
      'Unset it to reach Cloudflare.',
    );
  }

  const listed = await reader.read({ path: '/zones', query: { 'account.id': accountId } }).catch(keepRefusal);
  if (listed instanceof OpsError && isTokenRefusal(listed)) return yield refused(reader, listed);
  const zones = listed instanceof OpsError ? [] : Zones.parse(listed.result);
  const zone = zones.find(({ status }) => status === 'active') ?? zones[0];
  if (!zone || listed instanceof OpsError) {
    const account = accountId ? ` Check ${variableName('CLOUDFLARE_ACCOUNT_ID', instance.name)} too.` : '';
    return yield fault(
      `${reader.variable} sees no zone: it lacks Zone Read, or includes no zones. Nothing else can be tried without one.`,
      `Add Zone > Zone > Read, and include the zones under Zone Resources.${account}`,
    );
  }
  const ids = { zone: zone.id, account: zone.account.id };
  yield ok(
    `${reader.variable} sees ${counted(listed.result_info?.total_count ?? zones.length, 'zone')}. Its permissions are tried on ${zone.name}.`,
  );
  const validity = await reader.verify(ids.account);
  if (!(validity instanceof OpsError)) yield* checkValidity(reader, validity, run.asOf);
  yield* await checkReading(reader, ids);
  yield* await checkZoneNames(reader, accountId, options.config);
  yield await checkReadOnly(reader, writer, ids);
  if (writer) yield* await checkWriting(writer, ids, options);
  else yield ok(`${variableName('CLOUDFLARE_WRITE_TOKEN', instance.name)} is not set, so nothing can be changed.`);
}

function refused({ variable }: NamedProbe, { code, message }: OpsError): Finding {
  if (code === 'cloudflare_token_location') return fault(`Cloudflare refuses ${variable} from this address.`, message);
  return fault(
    `Cloudflare refuses ${variable}.`,
    `Use an API token from ${TOKEN_PAGES.person}, alone and whole, and not the Global API Key. Check its dates and its IP filter.`,
  );
}

function checkValidity(
  { variable }: NamedProbe,
  { status, expires_on: expiry, owner }: Validity,
  asOf: string,
): Finding[] {
  if (status !== 'active') return [fault(`${variable} is ${status}.`, `Renew it at ${TOKEN_PAGES[owner]}.`)];
  return expiry && Date.parse(expiry) - Date.parse(asOf) < EXPIRY_NOTICE_MS
    ? [warning(`${variable} expires at ${expiry}.`, `Extend it at ${TOKEN_PAGES[owner]}.`)]
    : [];
}

async function groupByAccess<Each, Result extends string>(
  permissions: Each[],
  attempt: (permission: Each) => Promise<Result>,
): Promise<Partial<Record<Result, Each[]>>> {
  const tried = await Promise.all(permissions.map(async (each) => ({ each, outcome: await attempt(each) })));
  const groups: Partial<Record<Result, Each[]>> = {};
  for (const { each, outcome } of tried) (groups[outcome] ??= []).push(each);
  return groups;
}

async function checkReading(reader: NamedProbe, ids: SampleIds): Promise<Finding[]> {
  const {
    granted,
    denied = [],
    closed = [],
    unclear,
  } = await groupByAccess(READ_PERMISSIONS, ({ sample }) => reader.access(sample, ids));
  return [
    ...(granted ? [ok(`It has ${permissionNames(granted)}.`)] : []),
    ...(unclear
      ? [
          unproven(
            `${permissionNames(unclear)}: the account or its plan lacks the product, so there is nothing to try.`,
          ),
        ]
      : []),
    ...closed.map(({ subject }) =>
      warning(
        `${reader.variable} belongs to an account, and Cloudflare shows such a token no ${subject}. Answers that need them are incomplete.`,
        `Use a token made at ${TOKEN_PAGES.person} for reading.`,
      ),
    ),
    ...denied.map((permission) =>
      (permission.optional ? warning : fault)(
        `${reader.variable} lacks ${permission.name}, so questions about ${permission.subject} fail.`,
        `Add ${dashboardRow(permission)} to the token.`,
      ),
    ),
  ];
}

/**
 * Checks that the default zone and the protected zones exist, since a misspelt name protects nothing. The check is
 * skipped when there are several instances, because a zone may be in any of them.
 */
async function checkZoneNames(
  reader: NamedProbe,
  accountId: string | undefined,
  config: CheckOptions['config'],
): Promise<Finding[]> {
  if (config.instances.cloudflare?.length) return [];
  const { defaultZone, protectedZones } = ZonePolicy.parse(config);
  const wanted = [
    ...(defaultZone
      ? [{ key: 'defaultZone', name: defaultZone, spellings: zoneCandidates(parseHost(defaultZone)) }]
      : []),
    ...protectedZones.map((name) => ({ key: 'protectedZones', name, spellings: [name] })),
  ];
  const findings: Finding[] = [];
  for (const { key, name, spellings } of wanted) {
    const replies = await Promise.all(
      spellings.map((each) => reader.read({ path: '/zones', query: { name: each, 'account.id': accountId } })),
    );
    if (replies.some(({ result }) => Zones.parse(result).length > 0)) continue;
    findings.push(
      warning(`${key} names ${name}, and ${reader.variable} sees no such zone.`, 'Check its spelling in opsgate.yaml.'),
    );
  }
  return findings;
}

async function checkReadOnly(reader: NamedProbe, writer: NamedProbe | undefined, ids: SampleIds): Promise<Finding> {
  if (!(await reader.showsEditing(ids))) {
    return unproven(`No read can prove that ${reader.variable} cannot write. See that each of its rows says Read.`);
  }
  return (await writer?.showsEditing(ids)) === false
    ? fault(`${reader.variable} may edit and ${writer?.variable} may not, so they look swapped.`, 'Swap their values.')
    : warning(
        `Cloudflare lists rights to edit for ${reader.variable}, which the service that runs generated code holds.`,
        'Use a token whose rows all say Read.',
      );
}

/** Cloudflare has a dry run only for rules. For the rest, a read shows a permission to be absent but never present. */
async function tryWriting(
  writer: TokenProbe,
  { dryRunRule, sample }: WritePermission,
  ids: SampleIds,
): Promise<Access | 'readable'> {
  if (dryRunRule) return writer.mayAdd(dryRunRule, ids);
  const access = sample ? await writer.access(sample, ids) : 'unclear';
  return access === 'granted' ? 'readable' : access;
}

async function checkWriting(writer: NamedProbe, ids: SampleIds, { actions, run }: CheckOptions): Promise<Finding[]> {
  const validity = await writer.verify(ids.account);
  if (validity instanceof OpsError) return [refused(writer, validity)];
  const dates = checkValidity(writer, validity, run.asOf);
  if (validity.status !== 'active') return dates;
  const {
    granted,
    readable,
    denied = [],
    closed = [],
    unclear = [],
  } = await groupByAccess(permissionsFor(actions), (permission) => tryWriting(writer, permission, ids));
  const unknown = [...closed, ...unclear];
  return [
    ok(`${writer.variable} is active.`),
    ...dates,
    ...(granted ? [ok(`It has ${permissionNames(granted)}, as shown by a dry run, which stores nothing.`)] : []),
    ...(readable
      ? [
          unproven(
            `${permissionNames(readable)}: it can read these areas, and only a write would show that it may edit them.`,
          ),
        ]
      : []),
    ...(unknown.length > 0
      ? [unproven(`${permissionNames(unknown)}: nothing short of a write shows whether it has this.`)]
      : []),
    ...denied.map((permission) =>
      fault(
        `${writer.variable} lacks ${permission.name}, so ${permission.actions.join(' and ')} would fail after approval.`,
        `Add ${dashboardRow(permission)} to the token, or forbid that under actions in opsgate.yaml.`,
      ),
    ),
  ];
}
