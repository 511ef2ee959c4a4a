// Decides which action an order needs, or that none fits, when orders/ cannot read it. The rules' order matters.
import type { ChangeRule } from '#libs/understanding';
import { REASONS } from '../forbidden.ts';
import { DELETE } from './orders/impossible.ts';
import { changeRule } from './vocabulary/index.ts';

const EDIT = 'create|change|set';
const RECORD = 'dns|record|recordType';

export const changes: ChangeRule[] = [
  changeRule('purge the images folder', {
    needs: 'purge prefix',
    action: 'cache:purgeScoped',
    suggests: 'cache.purgeScoped',
  }),
  changeRule('purge example.com/*.css', { needs: 'purge wildcard', refusal: REASONS.purge }),
  changeRule('purge example.com/a.js', {
    needs: 'purge url|path|homePage',
    unless: 'all filter',
    action: 'cache:purgeUrls',
    suggests: 'cache.purge',
  }),
  changeRule('delete the cache for /a.js', {
    needs: 'delete cache url|path',
    unless: 'all filter rule',
    action: 'cache:purgeUrls',
    suggests: 'cache.purge',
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
    unless: 'unknown measure cache ip figure value',
    unlessBeside: 'ip figure',
    refusal: DELETE,
  }),

  // These rules come before the WAF, SSL and DNS rules. The requests use the same words, but the WAF, SSL and DNS
  // actions could not carry them out.
  changeRule('add a rate limit', {
    needs: `${EDIT}|block rateLimit`,
    action: 'waf:rateLimit',
    suggests: 'waf.rateLimit',
  }),
  changeRule('set the minimum TLS version', {
    needs: 'change|set zoneSetting',
    unless: `rule ${RECORD}`,
    suggests: 'zone.set',
  }),

  changeRule('add a redirect', {
    needs: `${EDIT} redirect`,
    unless: 'cache',
    action: 'rules:updateRedirects',
    suggests: 'redirect.create',
  }),
  changeRule('add a cache rule', { needs: `${EDIT} cache|cached|cacheDetail rule`, action: 'cache:updateRules' }),
  changeRule('add a WAF rule', { needs: `${EDIT} waf|wafDetail`, action: 'waf:updateRules' }),
  changeRule('block 192.0.2.1', {
    needs: 'block ip|figure|address|country|waf|zone|host|traffic',
    unless: 'cache cached cacheDetail bucket',
    action: 'waf:updateRules',
    suggests: 'waf.block',
  }),
  changeRule('set SSL to strict', {
    needs: `${EDIT} sslLevel|mode sslLevel|ssl`,
    unless: 'create',
    action: 'ssl:setMode',
    suggests: 'zone.set',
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
    suggests: 'r2.create',
  }),
  changeRule('add an MX record', {
    needs: `create ${RECORD}`,
    unless: 'change',
    action: 'dns:createRecord',
    suggests: 'dns.create',
  }),
  changeRule('change the MX record', {
    needs: `change ${RECORD}|proxy|ttl|dnsDetail`,
    unless: 'cache',
    action: 'dns:updateRecord',
    suggests: 'dns.update',
  }),
  changeRule('set ttl 60 on a.example.com', {
    needs: 'set proxy|ttl|dnsDetail host',
    unless: `cache ${RECORD}`,
    action: 'dns:updateRecord',
    suggests: 'dns.update',
  }),
  changeRule('add example.net to cloudflare', {
    needs: 'create zone site|named|cloudflare|account',
    unless: 'host rule email certificate',
    action: 'zone:create',
    suggests: 'zone.create',
  }),
];
