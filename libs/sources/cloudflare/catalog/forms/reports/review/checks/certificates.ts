// Certificates that need a person. One that Cloudflare renews needs nobody, however soon it expires.
import { counted, OpsError, type Phrase } from '#libs/base';
import { covers, dated, stage } from '../../../resources/certificates.ts';
import {
  isWithdrawn,
  readCertificates,
  renewsItself,
  type Certificate,
} from '../../../resources/fetch/certificates.ts';
import { defineCheck, type Problem } from './check.ts';
import { onlyIfActive } from './settings.ts';

const NOTICE_DAYS = 30;

export const certificates = onlyIfActive(
  defineCheck<Certificate[]>({
    en: 'certificates, (SSL|TLS|) (certificate|cert)',
    ko: '인증서, (SSL|TLS) 인증서',
    needs: 'certificates',
    heading: { en: 'Certificates that need a person', ko: '조치가 필요한 인증서' },
    why: {
      en: 'These will not renew or finish by themselves, and visitors get an error from a host that has no valid one.',
      ko: '저절로 갱신되거나 발급되지 않는 인증서입니다. 유효한 인증서가 없는 호스트에서는 방문자에게 오류가 납니다.',
    },
    async read({ zone, options }, { api, leftOut }) {
      async function orLeftOut<Value>(read: () => Promise<Value>): Promise<Value | null> {
        try {
          return await read();
        } catch (error) {
          if (!(error instanceof OpsError)) throw error;
          leftOut(error);
          return null;
        }
      }
      const all = await readCertificates(api, zone, options, (_part, read) => orLeftOut(read));
      const kept = all.filter((one) => !isWithdrawn(one));
      await orLeftOut(async () => kept.filter((one) => !renewsItself(one)).map(dated));
      return kept;
    },
    judge: (all) => all.flatMap((certificate) => problemOf(certificate, all) ?? []),
    sayFine: ({ length }) => ({
      en: length === 0 ? 'none' : `${counted(length, 'certificate')}, and none needs a person`,
      ko: length === 0 ? '없음' : `${length}개, 조치할 것 없음`,
    }),
  }),
);

function problemOf(certificate: Certificate, all: Certificate[]): Problem | undefined {
  const fault = faultOf(certificate);
  if (!fault) return undefined;
  const names = certificate.hosts.toSorted();
  // A certificate is uploaded because Cloudflare's own will not do, so only another upload stands in for it.
  const canStandIn = (other: Certificate): boolean => renewsItself(certificate) === true || !renewsItself(other);
  const sound = all.filter((other) => stage(other) === 'active' && !faultOf(other) && canStandIn(other));
  const isCovered = names.length > 0 && names.every((name) => sound.some((other) => covers(other, name)));
  const [hosts, also] = [names.join(', '), isCovered ? COVERED : { en: '', ko: '' }];
  return {
    severity: isCovered || fault.key === 'validating' ? 'medium' : 'high',
    key: `${fault.key} ${hosts}`,
    names,
    en: `${fault.en}: ${hosts}${also.en}`,
    ko: `${fault.ko}: ${hosts}${also.ko}`,
  };
}

const COVERED = { en: ' (another certificate covers it)', ko: ' (다른 인증서로 커버됨)' };

function faultOf(certificate: Certificate): (Phrase & { key: string }) | undefined {
  const { days_left: days, expires_on: expiry } = certificate;
  const [key, date] = [stage(certificate), expiry?.slice(0, 10)];
  if (key === 'expired')
    return { key, en: date ? `Expired on ${date}` : 'Expired', ko: date ? `${date} 만료됨` : '만료됨' };
  if (key === 'failed') return { key, en: 'Could not be issued', ko: '발급 실패' };
  if (key === 'validating') return { key, en: 'Waiting for validation', ko: '검증 대기 중' };
  if (key !== 'active' || renewsItself(certificate) || days === null || days > NOTICE_DAYS) return undefined;
  return { key: 'expiring', en: `Must be replaced by ${date}`, ko: `${date}까지 직접 교체해야 함` };
}
