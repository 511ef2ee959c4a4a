import type { CheckName } from '../../../../review.ts';
import type { Check } from './check.ts';
import { certificates } from './certificates.ts';
import { danglingCnames } from './dangling.ts';
import { dkim, dmarc, mx, spf } from './mail.ts';
import { exposedOrigins } from './origins.ts';
import { alwaysHttps, developmentMode, dnssec, minTls, sslMode, status, underAttack } from './settings.ts';

export const checks: Record<CheckName, Check> = {
  certificates,
  sslMode,
  exposedOrigins,
  danglingCnames,
  status,
  underAttack,
  developmentMode,
  minTls,
  alwaysHttps,
  mx,
  spf,
  dkim,
  dmarc,
  dnssec,
};
