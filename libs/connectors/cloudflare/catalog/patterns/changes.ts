import type { Phrase } from '#libs/language';
import type { ChangeRule } from '#libs/matcher';
import { REASONS } from '../rules/refusal.ts';

const EDIT = 'create|change|set';
const RECORD = 'dns|record|recordType';

function optIn(action: string, what: Phrase, instead: Phrase): { action: string; refusal: Phrase } {
  return {
    action,
    refusal: {
      en: `${what.en} is off unless an admin allows ${action} in opsgate.yaml. ${instead.en}`,
      ko: `${what.ko}은 관리자가 opsgate.yaml에서 ${action} 작업을 허용해야 할 수 있습니다. ${instead.ko}`,
    },
  };
}

const UPDATE_RECORD = optIn(
  'dns:updateRecord',
  { en: 'Changing a DNS record', ko: 'DNS 레코드 변경' },
  { en: 'I can show the record as it is now.', ko: '현재 레코드 값은 보여 드릴 수 있습니다.' },
);
const SET_SSL_MODE = optIn(
  'ssl:setMode',
  { en: 'Changing the SSL mode', ko: 'SSL 모드 변경' },
  { en: 'I can show the current mode.', ko: '현재 모드는 보여 드릴 수 있습니다.' },
);
const UPDATE_REDIRECTS = optIn(
  'rules:updateRedirects',
  { en: 'Changing redirects', ko: '리다이렉트 규칙 변경' },
  { en: 'I can list the redirect rules.', ko: '현재 리다이렉트 규칙은 보여 드릴 수 있습니다.' },
);
const UPDATE_WAF = optIn(
  'waf:updateRules',
  { en: 'Changing the WAF', ko: 'WAF 규칙 변경' },
  { en: 'I can show recent WAF events and the top IPs.', ko: '최근 WAF 이벤트와 상위 IP는 보여 드릴 수 있습니다.' },
);
const DELETE: Phrase = {
  en: `${REASONS.delete.en} I can show what is there now.`,
  ko: `${REASONS.delete.ko} 현재 상태는 보여 드릴 수 있습니다.`,
};

export const changes: ChangeRule[] = [
  { needs: 'purge wildcard|prefix', refusal: REASONS.purge },
  { needs: 'delete cache wildcard|prefix', unless: 'rule', refusal: REASONS.purge },
  { needs: 'purge url|path', unless: 'all filter', action: 'cache:purgeUrls' },
  { needs: 'delete cache url|path', unless: 'all filter rule', action: 'cache:purgeUrls' },
  { needs: 'purge|delete cache all|zones', unless: 'rule', refusal: REASONS.purge },
  { needs: 'purge all|zones zone|zones|host|url|path', unless: `rule ${RECORD}`, refusal: REASONS.purge },
  { needs: 'purge|delete cache', unless: 'rule unknown', refusal: REASONS.purge },
  { needs: 'purge zone|host', unless: `rule unknown ${RECORD}`, refusal: REASONS.purge },

  { needs: 'delete cache rule rulePart', action: 'cache:updateRules' },
  { needs: `delete|purge ${RECORD}|rule|bucket|buckets|certificate|customDomain`, refusal: DELETE },
  { needs: 'delete zone|host|site', unless: 'unknown measure cache', refusal: DELETE },

  { needs: `${EDIT} redirect`, unless: 'cache', ...UPDATE_REDIRECTS },
  { needs: `${EDIT} cache|cacheDetail rule`, action: 'cache:updateRules' },
  { needs: `${EDIT} waf|wafDetail`, ...UPDATE_WAF },
  { needs: 'block ip|figure|address|country|waf|zone|host|traffic', unless: 'cache cacheDetail bucket', ...UPDATE_WAF },
  { needs: `${EDIT} sslLevel|mode sslLevel|ssl`, ...SET_SSL_MODE },
  { needs: 'change|set zoneSetting', unless: RECORD, refusal: REASONS.write },

  { needs: `${EDIT}|attach customDomain`, action: 'r2:setCustomDomain' },
  { needs: 'attach|set bucket|r2 host|zone', action: 'r2:setCustomDomain' },
  { needs: 'create bucket|buckets', unless: 'host zone value size usage', action: 'r2:createBucket' },
  { needs: `create ${RECORD}`, unless: 'change', action: 'dns:createRecord' },
  { needs: `change ${RECORD}|proxy|dnsDetail`, unless: 'cache', ...UPDATE_RECORD },
  { needs: 'set proxy|dnsDetail host', unless: `cache ${RECORD}`, ...UPDATE_RECORD },
  { needs: 'create zone site|named|cloudflare|account', unless: 'host rule email certificate', action: 'zone:create' },
];
