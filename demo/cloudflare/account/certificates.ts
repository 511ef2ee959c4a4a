import { between, seededId, seededRandom, seededUuid } from '../../synthetic/random.ts';
import { DAY, HOUR, timestamp } from '../../synthetic/time.ts';
import type { ZoneFacts } from './zones.ts';

interface Certificate {
  id: string;
  hosts: string[];
  issuer: string;
  signature: string;
  status: string;
  bundle_method: string;
  zone_id: string;
  uploaded_on: string;
  modified_on: string;
  expires_on: string;
}

export interface CustomCertificate extends Certificate {
  priority: number;
}

export interface CertificatePack {
  id: string;
  type: 'universal' | 'advanced';
  hosts: string[];
  status: string;
  /** The pack's certificates. The list is empty until the pack is issued. */
  certificates: Certificate[];
  primary_certificate?: string;
  validation_method: string;
  validation_errors?: { message: string }[];
  validity_days: number;
  certificate_authority: string;
}

function certificate(zone: ZoneFacts, hosts: string[], expiry: number, validDays: number): Certificate {
  const issued = timestamp(expiry - validDays * DAY);
  return {
    id: seededUuid(zone.id, 'certificate', ...hosts),
    hosts,
    issuer: 'LetsEncrypt',
    signature: 'ECDSAWithSHA256',
    status: 'active',
    bundle_method: 'ubiquitous',
    zone_id: zone.id,
    uploaded_on: issued,
    modified_on: issued,
    expires_on: timestamp(expiry),
  };
}

/**
 * Returns the time `days` days and six hours after `now`. The extra hours keep an expiry date off the boundary of a
 * question such as "within 30 days", so the answer does not depend on the second of asking.
 */
function inDays(now: number, days: number): number {
  return now + days * DAY + 6 * HOUR;
}

export function seedCertificatePacks(zone: ZoneFacts, now: number): CertificatePack[] {
  const { name, role, index } = zone;
  const pack = (type: CertificatePack['type'], host: string, status: string, daysLeft?: number): CertificatePack => {
    const hosts = [name, `${host}.${name}`];
    const certificates =
      daysLeft === undefined ? [] : [{ ...certificate(zone, hosts, inDays(now, daysLeft), 90), status }];
    return {
      id: seededUuid(zone.id, 'pack', host),
      type,
      hosts,
      status,
      certificates,
      primary_certificate: certificates[0]?.id,
      validation_method: 'txt',
      validation_errors:
        status === 'validation_timed_out' ? [{ message: 'The validation record was not found.' }] : undefined,
      validity_days: 90,
      certificate_authority: 'lets_encrypt',
    };
  };

  if (zone.status === 'pending') return [pack('universal', '*', 'pending_validation')];
  const random = seededRandom(zone.id, 'certificates');
  const packs = [pack('universal', '*', 'active', index % 23 === 7 ? between(random, 2, 28) : between(random, 35, 88))];
  if (role === 'com') packs.push(pack('advanced', '*.preview', 'active', 12));
  if (role === 'org') packs.push(pack('advanced', 'beta', 'active', 21), pack('advanced', 'old', 'expired', -9));
  if (role === 'net') packs.push(pack('advanced', '*.cdn', 'pending_validation'));
  if (role === 'net' || index % 97 === 20) packs.push(pack('advanced', '*.eu', 'validation_timed_out'));
  return packs;
}

/** Generates a zone's uploaded certificates. Only Business and Enterprise zones can have any. */
export function seedCustomCertificates(zone: ZoneFacts, now: number): CustomCertificate[] {
  if (!canUploadCertificates(zone) || zone.status === 'pending' || zone.index % 3 !== 0) return [];
  const daysLeft = zone.index % 4 === 0 ? 18 : 200;
  return [
    {
      ...certificate(zone, [`api.${zone.name}`], inDays(now, daysLeft), 365),
      id: seededId(zone.id, 'uploaded'),
      issuer: 'DigiCert',
      signature: 'SHA256WithRSA',
      priority: 1,
    },
  ];
}

function canUploadCertificates({ plan }: ZoneFacts): boolean {
  return plan === 'business' || plan === 'enterprise';
}
