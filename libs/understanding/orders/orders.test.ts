import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from '../matcher.ts';

const match = createMatcher(catalogs);
// An import, and a change to a source with no orders, are commands, which never reach the matcher.
const examples = catalogs
  .filter(({ phrasing }) => phrasing.orders)
  .flatMap(({ changes }) => changes?.recipes ?? [])
  .filter(({ name }) => name !== 'dns.import')
  .flatMap(({ name, example }) => Object.values(example).map((text) => [text, name]));
const api = { name: 'api.example.com', type: 'A', content: '203.0.113.10' };
const blog = { name: 'blog.example.com', type: 'CNAME', content: 'x.example.net' };
const txt = (name, content) => ({ name, type: 'TXT', content });

test.each(examples)('the example "%s" fires %s', (text, name) => {
  expect(match(text)).toMatchObject({ intent: 'write', recipe: { name } });
});

test.each([
  ['new r2 bucket: invoices-2027', 'invoices-2027'],
  ['new r2 bucket: by-group', 'by-group'],
  ['logs-1 버킷 만들어줘', 'logs-1'],
  ['assets-prod 버킷 만들어줘', 'assets-prod'],
  ['logs 버킷 하나 만들어 줄 수 있어?', 'logs'],
  ['Could you create a bucket called backups?', 'backups'],
  ['I need a new R2 bucket called twenty-one', 'twenty-one'],
  ['hi team, create a bucket called data', 'data'],
])('"%s" creates a bucket', (text, name) => {
  expect(match(text)).toMatchObject({ intent: 'write', action: 'r2:createBucket' });
  expect(match(text).recipe).toEqual({ name: 'r2.create', params: { name } });
});

test.each([
  ['purge <https://example.net/app.js?v=3&amp;lang=en>', ['https://example.net/app.js?v=3&lang=en']],
  ['https://example.com/Img/A.PNG?n=one 캐시 비워줘', ['https://example.com/Img/A.PNG?n=one']],
  ["purge https://example.com/brand/levi's", ["https://example.com/brand/levi's"]],
  ['purge <https://example.com/wiki/Yahoo!>', ['https://example.com/wiki/Yahoo!']],
  ['purge "https://example.com/wiki/A_(b)".', ['https://example.com/wiki/A_(b)']],
  ['<@U0OPSBOT1> purge https://example.com/_next/a_ :pray:', ['https://example.com/_next/a_']],
  ['purge https://example.com/a, https://example.com/b', ['https://example.com/a', 'https://example.com/b']],
  ['https://example.com/a랑 https://example.org/b 퍼지해줘', ['https://example.com/a', 'https://example.org/b']],
])('"%s" purges what was typed', (text, urls) => {
  expect(match(text).recipe).toEqual({ name: 'cache.purge', params: { urls } });
});

test.each([
  ['add an A record api.example.com -> 203.0.113.10', api],
  ['add A API.example.com 203.0.113.10 ttl 5m dns only', { ...api, ttl: 300, proxied: false }],
  ['api.example.com A 레코드 203.0.113.10으로 프록시 켜서 추가해줘', { ...api, proxied: true }],
  ['example.com에 blog CNAME 레코드 추가해줘, 대상은 x.example.net', blog],
  ['example.com에 info CNAME 레코드 추가해줘, 대상은 x.example.net', { ...blog, name: 'info.example.com' }],
  ['add a CNAME for blog.example.com pointing to x.example.net', blog],
  [
    'create an MX for example.net -> mx1.example.net priority 10',
    { name: 'example.net', type: 'MX', content: 'mx1.example.net', priority: 10 },
  ],
  [
    'add TXT _dmarc.example.com “v=DMARC1; p=none”',
    { name: '_dmarc.example.com', type: 'TXT', content: 'v=DMARC1; p=none' },
  ],
  ['add an A record * to example.com pointing to 203.0.113.10', { ...api, name: '*.example.com' }],
  ['example.com에 *.api A 레코드 203.0.113.10 추가해줘', { ...api, name: '*.api.example.com' }],
  ['add an A record @ to example.com pointing to 203.0.113.10', { ...api, name: 'example.com' }],
  ['add an A record to example.com named us -> 203.0.113.10', { ...api, name: 'us.example.com' }],
  ['add a TXT record _ses.example.com -> pmR4Zq8sXk2=', txt('_ses.example.com', 'pmR4Zq8sXk2=')],
  ['add a TXT record _verify.example.com -> "token77_"', txt('_verify.example.com', 'token77_')],
  ['add TXT _acme-challenge to example.com with value a/b+c-', txt('_acme-challenge.example.com', 'a/b+c-')],
  ['add TXT example.com " one &amp; ２ -> can\'t delete "', txt('example.com', " one &amp; ２ -> can't delete ")],
  [
    `add TXT k._domainkey.example.com "p=${'Ab/9+'.repeat(80)}"`,
    txt('k._domainkey.example.com', `p=${'Ab/9+'.repeat(80)}`),
  ],
])('"%s" adds a record', (text, params) => {
  expect(match(text).recipe).toEqual({ name: 'dns.create', params });
});

test.each([
  "don't purge https://example.com/a.js",
  'https://example.com/a.js 퍼지하지 마',
  'https://example.com/a.js 퍼지 함',
  'did someone purge https://example.com/a.js',
  'how do I create a bucket called tmp-a',
  'should we purge https://example.com/a.js?',
  'purge https://example.com/a.js if the deploy is done',
  'https://example.com/a.js 있으면 퍼지해줘',
  'purge https://example.com/a.js tomorrow',
  'purge https://example.com/img/로고',
  'purge https://example.com/wiki/A_(b)',
  'purge /a.js',
  'create a temporary bucket',
  'create a bucket in eu-west',
  'create a bucket for team-a',
  'create buckets tmp-a and tmp-b',
  'create bucket tmp-a in APAC',
  'add a temporary A record on example.com -> 203.0.113.10',
  'add an A record api.example.com -> 2001:db8::1',
  'add A records api.example.com 203.0.113.10 203.0.113.11',
  'add the CNAME blog.example.com to example.com',
  'example.com에 blog.example.com CNAME 추가해줘',
  'add TXT example.com "just one :tada: thing"',
  'purge https://example.com/wiki/Yahoo!',
  'purge https://example.com/wiki/Acme_Inc.',
  'purge https://example.com/w=1,https://example.com/b',
  'purge https://example.com/a?x=1&amp;y=2',
  'purge https://example.com/5만',
  'create a bucket called Backups',
  "create a bucket called levi's",
  'add a TXT record x.example.com -> token77.',
  'add a TXT record x.example.com -> v=spf1 a',
  'add an A record to example.com -> 203.0.113.10 named @www',
  'add an A record to example.com -> 203.0.113.10 as @www',
  'add an A record -api.example.com -> 203.0.113.10',
  'add an A record *api.example.com -> 203.0.113.10',
  ...'us hello new dns ~ 🍕'.split(' ').map((label) => `add an A record ${label} to example.com -> 203.0.113.10`),
  ...['정보', 'ip'].map((label) => `example.com에 ${label} A 레코드 203.0.113.10 추가해줘`),
])('"%s" fires nothing', (text) => {
  expect(match(text).recipe).toBeUndefined();
});

test.each([
  ['add an A record www -> 203.0.113.10', { name: 'dns.list', params: { zone: 'example.com' } }],
  ['and example.org?', { name: 'dns.create', params: api }],
  ['again please', { name: 'r2.create', params: { name: 'tmp-a' } }],
  ['https://example.com/b.js도', { name: 'cache.purge', params: { urls: ['https://example.com/a.js'] } }],
])('"%s" takes nothing from the turn before', (text, previous) => {
  expect(match(text, previous).recipe).toBeUndefined();
});
