// Reads a zone's edge certificates: those that Cloudflare orders, which come in packs, and those that were uploaded.
import { z } from 'zod';
import type { CloudflareApi, Zone } from '../../../api.ts';
import { lenient, parse, Text } from '../../../kit/parse.ts';
import { fallBackOn, type ReadOptional } from '../../../kit/scan.ts';

const DAY_MS = 86_400_000;

/** Zones on these pricing plans cannot upload a certificate, and get an error when they list uploaded certificates. */
const PLANS_WITHOUT_UPLOADS = new Set(['free', 'pro']);

/**
 * Display names of certificate authorities. A pack and its certificates spell the same authority differently, such as
 * `lets_encrypt` and `LetsEncrypt`.
 */
const ISSUERS: [RegExp, string][] = [
  [/^lets_?encrypt$/i, "Let's Encrypt"],
  [/^google(?:TrustServices)?$/i, 'Google Trust Services'],
  [/^ssl(?:_com|Corporation)$/i, 'SSL.com'],
  [/^digicert(?:Inc)?$/i, 'DigiCert'],
  [/^sectigo(?:Limited)?$/i, 'Sectigo'],
];

const Issuer = lenient(z.string().transform((name) => ISSUERS.find(([spelling]) => spelling.test(name))?.[1] ?? name));
const Expiry = lenient(z.string().refine((time) => !Number.isNaN(Date.parse(time))));
const Hosts = z.array(z.string()).catch([]);
const Issued = z.object({ id: Text, status: Text, hosts: Hosts, issuer: Issuer, signature: Text, expires_on: Expiry });
const Pack = z.object({
  type: Text,
  status: Text,
  hosts: Hosts,
  certificate_authority: Issuer,
  certificates: lenient(z.array(Issued)),
});
type Pack = z.infer<typeof Pack>;

export interface Certificate {
  type: string | null;
  status: string;
  hosts: string[];
  issuer: string | null;
  signature: string | null;
  expires_on: string | null;
  /** Whole days until the certificate expires. The number is negative after it has expired. */
  days_left: number | null;
}

/** Lists a pack's certificates. A pending or failed pack holds no certificate, but still gets a row. */
function packCertificates(pack: Pack, asOf: string): Certificate[] {
  return (pack.certificates?.length ? pack.certificates : [undefined]).map((issued) => ({
    type: pack.type,
    status: (pack.status === 'active' ? (issued?.status ?? pack.status) : (pack.status ?? issued?.status)) ?? 'unknown',
    hosts: issued?.hosts.length ? issued.hosts : pack.hosts,
    issuer: issued?.issuer ?? pack.certificate_authority,
    signature: issued?.signature ?? null,
    expires_on: issued?.expires_on ?? null,
    days_left: issued?.expires_on ? Math.floor((Date.parse(issued.expires_on) - Date.parse(asOf)) / DAY_MS) : null,
  }));
}

async function listUploads(api: CloudflareApi, zone: Zone, options: object): Promise<unknown[]> {
  if (PLANS_WITHOUT_UPLOADS.has(zone.plan)) return [];
  return fallBackOn(
    ['cloudflare_plan'],
    api.list(zone.account, `/zones/${zone.id}/custom_certificates`, options),
    async () => [],
  );
}

export async function readCertificates(
  api: CloudflareApi,
  zone: Zone,
  options: object,
  readOptional: ReadOptional,
): Promise<Certificate[]> {
  const [packs, uploads] = await Promise.all([
    api.list(zone.account, `/zones/${zone.id}/ssl/certificate_packs`, { ...options, query: { status: 'all' } }),
    readOptional({ en: 'uploaded certificates', ko: '업로드한 인증서' }, () => listUploads(api, zone, options)),
  ]);
  const ordered = parse(z.array(Pack), packs);
  // An uploaded certificate can be listed as a pack too.
  const packed = new Set(ordered.flatMap((pack) => pack.certificates?.flatMap(({ id }) => id ?? []) ?? []));
  const uploaded = parse(z.array(Issued), uploads ?? [])
    .filter(({ id }) => id === null || !packed.has(id))
    .map((one) => ({
      type: 'uploaded',
      status: one.status,
      hosts: [],
      certificate_authority: null,
      certificates: [one],
    }));
  return [...ordered, ...uploaded].flatMap((pack) => packCertificates(pack, api.run.asOf));
}

export function certificateCalls({ plan }: Zone): number {
  return PLANS_WITHOUT_UPLOADS.has(plan) ? 1 : 2;
}

export function isWithdrawn({ status }: Certificate): boolean {
  return status === 'deleted' || status === 'pending_deletion';
}

/** Whether a certificate renews with nobody's help. Cloudflare renews those that it ordered. Null if it does not say. */
export function renewsItself({ type }: Certificate): boolean | null {
  return type === null ? null : !/uploaded|custom|keyless/.test(type);
}
