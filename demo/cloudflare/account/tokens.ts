import { domainToASCII } from 'node:url';
import { seededId } from '../../synthetic/random.ts';
import type { Zone } from './zones.ts';

const AREAS = [
  'account',
  'analytics',
  'cache',
  'dns',
  'load-balancers',
  'r2',
  'rules',
  'settings',
  'ssl',
  'workers',
  'zero-trust',
  'zone',
] as const;

export type TokenScope = `${(typeof AREAS)[number]}:${'read' | 'write'}`;

export interface Token {
  /** The name under which the token appears in the request log. */
  name: string;
  value: string;
  scopes: TokenScope[];
  /** The names of the zones that the token can reach. When absent, the token reaches every zone. */
  zones?: string[];
}

export interface TokenOptions {
  read?: string;
  write?: string;
  extra?: Token[];
}

export function createTokens(seed: number, options: TokenOptions = {}): { read: Token; write: Token; extra: Token[] } {
  const everywhere = (access: 'read' | 'write'): Token => ({
    name: access,
    value: options[access] ?? `cfut_${seededId(seed, access)}${seededId(access, seed).slice(16)}`,
    scopes: AREAS.map((area) => `${area}:${access}` as const),
  });
  return { read: everywhere('read'), write: everywhere('write'), extra: options.extra ?? [] };
}

/** The id by which Cloudflare knows the token of this name. It is no secret. */
export function tokenId(name: string): string {
  return seededId('token', name);
}

export function isAccountOwned({ value }: Token): boolean {
  return value.startsWith('cfat_');
}

/** Whether the token has a permission. A write permission includes the matching read permission. */
export function allows(token: Token, scope: TokenScope): boolean {
  return token.scopes.some((held) => held === scope || held.replace(':write', ':read') === scope);
}

export function reaches(token: Token, zone: Zone): boolean {
  return token.zones?.some((name) => domainToASCII(name) === zone.name) ?? true;
}
