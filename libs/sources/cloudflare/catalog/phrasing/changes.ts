// Uses the concepts in a request to decide which action it needs, or that no action fits. The rules' order matters.
import type { Phrase } from '#libs/base';
import type { ChangeRule } from '#libs/understanding';
import { REASONS } from '../forbidden.ts';
import { changeRule } from './vocabulary/index.ts';

const EDIT = 'create|change|set';
const RECORD = 'dns|record|recordType';

/** For each action that is off by default: what it changes, and what can be shown instead. */
const OPT_IN = {
  'dns:updateRecord': { en: ['a DNS record', 'the record as it is'], ko: ['DNS 레코드', '현재 레코드 값'] },
  'ssl:setMode': { en: ['the SSL mode', 'the current mode'], ko: ['SSL 모드', '현재 모드'] },
  'rules:updateRedirects': { en: ['redirects', 'the redirect rules'], ko: ['리다이렉트 규칙', '현재 규칙'] },
  'waf:updateRules': { en: ['the WAF', 'recent WAF events'], ko: ['WAF 규칙', '최근 WAF 이벤트'] },
};

function optIn(action: keyof typeof OPT_IN): { action: string; refusal: Phrase } {
  const { en, ko } = OPT_IN[action];
  return {
    action,
    refusal: {
      en: `Changing ${en[0]} is off unless an admin allows ${action} in opsgate.yaml. I can show ${en[1]}.`,
      ko: `${ko[0]} 변경은 관리자가 opsgate.yaml에서 ${action} 작업을 허용해야 할 수 있습니다. ${ko[1]} 조회는 가능합니다.`,
    },
  };
}

const DELETE: Phrase = {
  en: `${REASONS.delete.en} I can show what is there now.`,
  ko: `${REASONS.delete.ko} 현재 상태는 보여 드릴 수 있습니다.`,
};

const SETTING: Phrase = {
  en: 'opsgate cannot change zone settings such as Under Attack mode, the security level or the minimum TLS version, and no option allows it. Use the Cloudflare dashboard for that. I can show the settings of a zone and its recent WAF events.',
  ko: 'opsgate는 Under Attack 모드, 보안 수준, 최소 TLS 버전 같은 존 설정을 변경할 수 없으며, 이를 허용하는 옵션도 없습니다. Cloudflare 대시보드를 이용해 주세요. 존 설정과 최근 WAF 이벤트는 보여 드릴 수 있습니다.',
};

const RATE_LIMIT: Phrase = {
  en: 'opsgate cannot add or change rate limits, and no option allows it. Use the Cloudflare dashboard for that. I can show the busiest paths and the most blocked addresses, and block an address if an admin allows waf:updateRules.',
  ko: 'opsgate는 레이트 리밋을 추가하거나 변경할 수 없으며, 이를 허용하는 옵션도 없습니다. Cloudflare 대시보드를 이용해 주세요. 요청이 많은 경로와 많이 차단된 IP는 보여 드릴 수 있고, 관리자가 waf:updateRules를 허용하면 IP 차단도 할 수 있습니다.',
};

export const changes: ChangeRule[] = [
  changeRule('purge example.com/img/*', { needs: 'purge wildcard|prefix', refusal: REASONS.purge }),
  changeRule('delete cache by prefix example.com/a', {
    needs: 'delete cache wildcard|prefix',
    unless: 'rule',
    refusal: REASONS.purge,
  }),
  changeRule('purge example.com/a.js', {
    needs: 'purge url|path|homePage',
    unless: 'all filter',
    action: 'cache:purgeUrls',
  }),
  changeRule('delete the cache for /a.js', {
    needs: 'delete cache url|path',
    unless: 'all filter rule',
    action: 'cache:purgeUrls',
  }),
  changeRule('purge all cache files', {
    needs: 'purge|delete cache all|zones',
    unless: 'rule',
    refusal: REASONS.purge,
  }),
  changeRule('purge all pages on example.com', {
    needs: 'purge all|zones zone|zones|host|url|path',
    unless: `rule ${RECORD}`,
    refusal: REASONS.purge,
  }),
  changeRule('clear the cache', {
    needs: 'purge|delete cache',
    unless: 'rule unknown page file',
    unlessBeside: 'url path',
    refusal: REASONS.purge,
  }),
  changeRule('purge example.com', {
    needs: 'purge zone|host',
    unless: `rule unknown page file ${RECORD}`,
    unlessBeside: 'url path',
    refusal: REASONS.purge,
  }),

  changeRule('remove the condition from the cache rule', {
    needs: 'delete cache rule rulePart',
    action: 'cache:updateRules',
  }),
  changeRule('delete the MX record', {
    needs: `delete|purge ${RECORD}|rule|bucket|buckets|certificate|customDomain`,
    refusal: DELETE,
  }),
  changeRule('delete example.com', {
    needs: 'delete zone|host|site',
    unless: 'unknown measure cache',
    refusal: DELETE,
  }),

  // These rules come before the WAF, SSL and DNS rules. The requests use the same words, but the WAF, SSL and DNS
  // actions could not carry them out.
  changeRule('add a rate limit', { needs: `${EDIT}|block rateLimit`, refusal: RATE_LIMIT }),
  changeRule('set the security level', { needs: 'change|set zoneSetting', unless: `rule ${RECORD}`, refusal: SETTING }),

  changeRule('add a redirect', { needs: `${EDIT} redirect`, unless: 'cache', ...optIn('rules:updateRedirects') }),
  changeRule('add a cache rule', { needs: `${EDIT} cache|cached|cacheDetail rule`, action: 'cache:updateRules' }),
  changeRule('add a WAF rule', { needs: `${EDIT} waf|wafDetail`, ...optIn('waf:updateRules') }),
  changeRule('block 192.0.2.1', {
    needs: 'block ip|figure|address|country|waf|zone|host|traffic',
    unless: 'cache cached cacheDetail bucket',
    ...optIn('waf:updateRules'),
  }),
  changeRule('set SSL to strict', {
    needs: `${EDIT} sslLevel|mode sslLevel|ssl`,
    unless: 'create',
    ...optIn('ssl:setMode'),
  }),

  changeRule('add a custom domain', { needs: `${EDIT}|attach customDomain`, action: 'r2:setCustomDomain' }),
  changeRule('attach a.example.com to the bucket', {
    needs: 'attach|set bucket|r2 host|zone',
    action: 'r2:setCustomDomain',
  }),
  changeRule('create a bucket', {
    needs: 'create bucket|buckets',
    unless: 'host zone value size usage',
    action: 'r2:createBucket',
  }),
  changeRule('add an MX record', { needs: `create ${RECORD}`, unless: 'change', action: 'dns:createRecord' }),
  changeRule('change the MX record', {
    needs: `change ${RECORD}|proxy|ttl|dnsDetail`,
    unless: 'cache',
    ...optIn('dns:updateRecord'),
  }),
  changeRule('set ttl 60 on a.example.com', {
    needs: 'set proxy|ttl|dnsDetail host',
    unless: `cache ${RECORD}`,
    ...optIn('dns:updateRecord'),
  }),
  changeRule('add example.net to cloudflare', {
    needs: 'create zone site|named|cloudflare|account',
    unless: 'host rule email certificate',
    action: 'zone:create',
  }),
];
