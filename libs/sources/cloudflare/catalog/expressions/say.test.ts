import { expect, test } from 'vitest';
import { findMentions } from './mentions.ts';
import { sayExpression } from './say.ts';

const full = (expression) => expression.replaceAll(/\bpath\b/g, 'http.request.uri.path');

test.each([
  ['(path eq "/blog")', '/blog', '/blog'],
  ['starts_with(path, "/api/")', '/api/*', '/api/*'],
  // An asterisk is no wildcard for `eq`, so it must not read like one.
  ['path eq "/api/*"', 'path “/api/*”', '경로 “/api/*”'],
  ['true', 'every request', '모든 요청'],
  [
    'ip.src in $office and not ssl',
    'IP in the list $office and not (HTTPS)',
    'IP $office 목록에 있음 그리고 (HTTPS) 아님',
  ],
  [
    'ip.src.country in {"CN" "RU"} && http.host != "a.example"',
    '(country CN or RU) and host other than a.example',
    '(국가 CN 또는 RU) 그리고 호스트 a.example 이외',
  ],
  [
    'path eq "/a" or path eq "/b" and cf.bot_management.score <= 30',
    '/a or (/b and bot score at most 30)',
    '/a 또는 (/b 그리고 봇 점수 30 이하)',
  ],
])('%s is said in both languages', (expression, en, ko) => {
  expect(['en', 'ko'].map((language) => sayExpression(full(expression), language))).toEqual([en, ko]);
});

test.each([
  'path eq "/a" and any(http.request.headers["x-beta"][*] eq "1")',
  'lower(http.host) eq "a.example"',
  'path eq "/a" xor ssl',
  'path strict wildcard "/A/*"',
  'constructor eq "x"',
])('%s has a part without words, and is shown whole', (expression) => {
  expect(sayExpression(full(expression), 'ko')).toBe(full(expression));
});

test.each([
  ['not starts_with(path, "/api/") or path contains "admin"', { path: ['/api/*', '*admin*'] }],
  ['path.extension in {"css" "js"}', { path: ['*.css', '*.js'] }],
  [String.raw`path matches "^/v1/users?/\d+"`, { path: ['/v1/user*'] }],
  ['path matches "^/a|^/b"', { path: ['*'] }],
  ['http.request.full_uri wildcard "https://*.a.example/shop/*"', { host: ['*.a.example'], path: ['/shop/*'] }],
  ['lower(http.host) eq "a.example"', { host: ['a.example'] }],
  ['ip.src in {192.0.2.0/24 2001:db8::1} or ip.src in $bad', { address: ['192.0.2.0/24', '2001:db8::1', '$bad'] }],
  ['ip.geoip.country ne "KR" and ip.src.asnum in {64500}', { country: ['KR'], asn: ['64500'] }],
  ['http.user_agent contains "/blog"', {}],
])('%s names %o', (expression, named) => {
  expect(findMentions(full(expression))).toEqual({ path: [], host: [], address: [], country: [], asn: [], ...named });
});
