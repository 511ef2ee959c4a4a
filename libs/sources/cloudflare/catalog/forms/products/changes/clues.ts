// Works out what an audit entry does not state, from the path that was called and the bodies that it quotes.
import { z } from 'zod';
import { isRecord, OpsError } from '#libs/base';
import { Text } from '../../../kit/parse.ts';
import { familyOf, type FamilyName } from '../rules/families.ts';
import type { Detail, Entry } from './entry.ts';

/** Each pattern fits the path that was called, or the name that the log's first version has for the resource. */
const PRODUCTS: [RegExp, string][] = [
  [/page.?rules?\b/i, 'page_rule'],
  [/\/workers\/routes|^(?:workers?.?)?routes?$/i, 'worker_route'],
  [/\/workers\/(?:scripts|services)|^(?:workers?.?)?scripts?$|^workers?$/i, 'worker'],
  [/load.?balanc\w+.pools?\b|^pools?$/i, 'pool'],
  [/\/zones\/\w+\/load_balancers|^load.?balancers?$/i, 'load_balancer'],
  [/\/rules\/lists|^(?:ip.?)?lists?$/i, 'list'],
  [/cfd_tunnel|^tunnels?$/i, 'tunnel'],
  [/certificate/i, 'certificate'],
  [/email.routing/i, 'email_route'],
  [/\/accounts\/\w+\/tokens\b|^(?:api.?)?tokens?$/i, 'token'],
];

export function kindOf({ resource, uri }: Entry): string | null {
  const fits = (clue: string | null): string | undefined => PRODUCTS.find(([pattern]) => pattern.test(clue ?? ''))?.[1];
  return fits(uri) ?? fits(resource) ?? resource;
}

/** Whether a body shows its thing to be on. For the security level, that is Under Attack mode. */
const IsOn = z.union([
  z.object({ enabled: z.boolean() }).transform(({ enabled }) => enabled),
  z.object({ proxied: z.boolean() }).transform(({ proxied }) => proxied),
  z.object({ status: z.enum(['active', 'disabled']) }).transform(({ status }) => status === 'active'),
  z.object({ value: z.string() }).transform(({ value }) => !/^(?:off|essentially_off|low|medium|high)$/.test(value)),
  z
    .object({ value: z.object({ strict_transport_security: z.object({ enabled: z.boolean() }) }) })
    .transform(({ value }) => value.strict_transport_security.enabled),
]);

/** Where the earlier state is not known, an update counts as a switch to the state that it left. */
export function switchOf(entry: Entry & { detail: Detail }): 'on' | 'off' | null {
  if (entry.action !== 'update' || entry.result === 'failure') return null;
  const { before, after } = entry.resource === 'ruleset' ? entry.detail : entry;
  if (!isRecord(after) || Object.keys(after).length === 0) throw notSaid();
  const [wasOn, isOn] = [before, after].map((side) => IsOn.safeParse(side).data);
  if (isOn === undefined || isOn === wasOn) return null;
  return isOn ? 'on' : 'off';
}

const Quoted = z.object({ name: Text, type: Text, phase: Text }).catch({ name: null, type: null, phase: null });
export const sidesOf = ({ before, after }: Entry): z.infer<typeof Quoted>[] =>
  [after, before].map((side) => Quoted.parse(side));

export function recordTypeOf(entry: Entry): string | null {
  return entry.resource === 'dns_record' ? quoted(entry, 'type') : null;
}

export function ruleFamilyOf(entry: Entry): FamilyName | null {
  if (isAccessRule(entry)) return 'ipAccess';
  if (entry.resource !== 'ruleset') return null;
  return familyOf(/\/phases\/(\w+)/.exec(entry.uri ?? '')?.[1] ?? quoted(entry, 'phase'));
}

/** Throws if the entry does not quote the field, so that its value counts as unknown and not as absent. */
function quoted(entry: Entry, field: 'type' | 'phase'): string {
  const value = sidesOf(entry).find((side) => side[field] !== null)?.[field];
  if (value) return value;
  throw notSaid();
}

/** Whether an entry may be about an address that it does not show: an item of a list, or an IP access rule. */
export function hidesAddresses(entry: Entry): boolean {
  return kindOf(entry) === 'list' || isAccessRule(entry);
}

function isAccessRule({ resource, uri }: Entry): boolean {
  return /access_?rule/i.test(`${resource} ${uri}`);
}

function notSaid(): OpsError {
  const reason = { en: 'The audit entry does not say.', ko: '감사 로그에 기록되어 있지 않습니다.' };
  return new OpsError(reason, { code: 'cloudflare_shape' });
}
