// The variables of a source that speaks HTTP: `<SOURCE>_URL`, a token or a user name and password, and a tenant.
import { unescape } from 'node:querystring';
import { z } from 'zod';
import type { Catalog, Instance } from '../source.ts';
import { invalidSettings } from './failures.ts';

export function httpVariables(source: string): Catalog['variables'] {
  const prefix = source.toUpperCase();
  const others = ['TOKEN', 'USERNAME', 'PASSWORD', 'TENANT'].map((name) => `${prefix}_${name}`);
  return { read: [`${prefix}_URL`, ...others], write: [] };
}

const Address = z
  .url({ protocol: /^https?$/, error: 'Use an address that starts with http:// or https://' })
  .transform((address) => new URL(address));
const HeaderValue = z.string().regex(/^[ -~]+$/, 'Use one line of ASCII text');

export interface HttpSettings {
  /** The server's URL, with no credentials and no trailing slash. */
  base: string;
  tenant: string | undefined;
  headers: Record<string, string>;
  /** The credentials in every encoding. They are removed from errors, because a proxy's error page may quote them. */
  secrets: string[];
}

export function readHttpSettings(source: string, instance: Instance): HttpSettings {
  const prefix = source.toUpperCase();
  const url = read(instance, `${prefix}_URL`, Address);
  const token = read(instance, `${prefix}_TOKEN`, HeaderValue.optional())?.replace(/^bearer +/i, '');
  const tenant = read(instance, `${prefix}_TENANT`, HeaderValue.optional());
  const username = instance.variables[`${prefix}_USERNAME`] || unescape(url.username);
  const password = instance.variables[`${prefix}_PASSWORD`] || unescape(url.password);
  const basic = (username || password) && Buffer.from(`${username}:${password}`).toString('base64');
  if (token && basic) throw invalidSettings(`Set either ${prefix}_TOKEN or a user name and password, not both.`);

  const authorization = token ? `Bearer ${token}` : basic && `Basic ${basic}`;
  return {
    base: baseUrl(url),
    tenant,
    headers: {
      accept: 'application/json',
      ...(authorization && { authorization }),
      ...(tenant && { 'x-scope-orgid': tenant }),
    },
    secrets: [token ?? '', basic, password].filter(Boolean),
  };
}

/** Reads an optional URL from the instance's variable `name`. The result has no credentials and no trailing slash. */
export function readAddress(instance: Instance, name: string): string | undefined {
  const url = read(instance, name, Address.optional());
  return url && baseUrl(url);
}

/** Reads and validates one variable. An error names the variable, but never quotes its value. */
function read<Value>(instance: Instance, name: string, schema: z.ZodType<Value>): Value {
  const parsed = schema.safeParse(instance.variables[name]?.trim() || undefined);
  if (parsed.success) return parsed.data;
  throw invalidSettings(`${name} (instance ${instance.name}): ${parsed.error.issues[0]?.message}.`);
}

function baseUrl({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/$/, '');
}
