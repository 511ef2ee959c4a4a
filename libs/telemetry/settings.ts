import { unescape } from 'node:querystring';
import { z } from 'zod';
import { OpsError } from '#libs/errors';
import type { Catalog, Instance } from '#libs/source';

/** How hard one replica may press one server. */
export const loadLimits = {
  concurrency: z.int().min(1).max(32).default(4).describe('Calls that one replica makes at once.'),
  timeoutSeconds: z.number().positive().max(60).default(20).describe('The time limit of one call.'),
};
export type LoadLimits = z.infer<z.ZodObject<typeof loadLimits>>;

export interface HttpPolicy extends LoadLimits {
  maxHours: number;
  grafanaUids: Record<string, string>;
}

export function httpPolicy(defaults: { maxHours: number }): z.ZodType<HttpPolicy> {
  return z.strictObject({
    ...loadLimits,
    maxHours: z.number().min(1).default(defaults.maxHours).describe('The widest window of one query.'),
    grafanaUids: z
      .record(z.string(), z.string().trim().min(1))
      .default({})
      .describe("Each instance's data source in Grafana, for links."),
  });
}

export function httpReferences(schema: z.ZodType<HttpPolicy>): NonNullable<Catalog['references']> {
  return (policy) =>
    Object.keys(schema.parse(policy).grafanaUids).map((instance) => ({ instance, path: ['grafanaUids', instance] }));
}

export function httpVariables(source: string): Catalog['variables'] {
  const prefix = source.toUpperCase();
  const others = ['TOKEN', 'USERNAME', 'PASSWORD', 'TENANT'].map((name) => `${prefix}_${name}`);
  return { read: [`${prefix}_URL`, ...others, 'GRAFANA_URL'], write: [] };
}

const Address = z
  .url({ protocol: /^https?$/, error: 'Use an address that starts with http:// or https://' })
  .transform((address) => new URL(address));
const HeaderValue = z.string().regex(/^[ -~]+$/, 'Use one line of ASCII text');

export interface HttpSettings {
  /** With no credentials and no slash at its end. */
  base: string;
  grafana: string | undefined;
  tenant: string | undefined;
  headers: Record<string, string>;
  /** Every spelling of the credentials, since a proxy's error page may quote them. */
  secrets: string[];
}

/** A fault names its variable, never the value. */
export function readHttpSettings(source: string, instance: Instance): HttpSettings {
  const prefix = source.toUpperCase();
  function read<Value>(name: string, schema: z.ZodType<Value>): Value {
    const parsed = schema.safeParse(instance.variables[name]?.trim() || undefined);
    if (parsed.success) return parsed.data;
    throw invalid(`${name} (instance ${instance.name}): ${parsed.error.issues[0]?.message}.`);
  }

  const url = read(`${prefix}_URL`, Address);
  const token = read(`${prefix}_TOKEN`, HeaderValue.optional())?.replace(/^bearer +/i, '');
  const tenant = read(`${prefix}_TENANT`, HeaderValue.optional());
  const grafana = read('GRAFANA_URL', Address.optional());
  const username = instance.variables[`${prefix}_USERNAME`] || unescape(url.username);
  const password = instance.variables[`${prefix}_PASSWORD`] || unescape(url.password);
  const basic = (username || password) && Buffer.from(`${username}:${password}`).toString('base64');
  if (token && basic) throw invalid(`Set either ${prefix}_TOKEN or a user name and password, not both.`);

  const authorization = token ? `Bearer ${token}` : basic && `Basic ${basic}`;
  return {
    base: baseOf(url),
    grafana: grafana && baseOf(grafana),
    tenant,
    headers: {
      accept: 'application/json',
      ...(authorization && { authorization }),
      ...(tenant && { 'x-scope-orgid': tenant }),
    },
    secrets: [token ?? '', basic, password].filter(Boolean),
  };
}

function baseOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/$/, '');
}

function invalid(message: string): OpsError {
  return new OpsError(message, { code: 'settings_invalid' });
}
