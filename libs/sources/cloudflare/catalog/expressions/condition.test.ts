import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { covers, excludes, namedHosts, ruleCondition } from './condition.ts';

const of = (expression) => ruleCondition({ expression: expression.replaceAll(/\bpath\b/g, 'http.request.uri.path') });

test.each([
  ['(path eq "/event")', 'path == r"/event"', true],
  ['path eq "/event"', 'http.host eq "a.example.com" && path eq "/event"', true],
  ['http.host eq "a.example.com" and path eq "/event"', 'path eq "/event"', false],
  ['path in {"/a" "/b"}', 'path eq "/b" or path eq "/a"', true],
  ['path eq "/a"', 'path in {"/a" "/b"}', false],
  ['starts_with(path, "/ev")', 'path strict wildcard "/event/*"', true],
  ['starts_with(path, "/ev")', 'path wildcard "/event/*"', false],
  ['path wildcard "/EVENT*"', 'starts_with(path, "/event/")', true],
  ['path wildcard "/a\\\\*"', 'path eq "/ab"', false],
  ['path contains "admin"', 'ends_with(path, "/admin.php")', true],
  ['path eq "/event"', 'path eq "/event/"', false],
  ['path eq "/event"', 'http.request.full_uri eq "https://example.com/event?a=1"', true],
  ['http.host eq "example.com"', 'http.request.full_uri wildcard r"http*://example.com/a/*"', true],
  ['true', 'cf.client.bot', true],
  ['starts_with(path, "/")', 'ssl', true],
  ['ip.src in {192.0.2.0/24 2001:db8::/32}', 'ip.src in {192.0.2.7 2001:DB8::1}', true],
  ['ip.src eq 192.0.2.7', 'ip.src in {192.0.2.0/24}', false],
  ['ip.src.country ne "KR"', 'ip.src.country in {"RU" "CN"}', true],
  ['not ip.src.country in {"KR" "US"}', 'ip.src.country ne "KR"', false],
  ['ip.src in $office', '(ip.src in $office) and ssl', true],
  ['ip.src in $office', 'not ip.src in $office', false],
  ['ssl xor cf.client.bot', 'ssl', false],
  ['path __proto__ "/a"', 'path eq "/a"', false],
])('%s covers %s: %s', (outer, inner, expected) => {
  expect(covers(of(outer), of(inner))).toBe(expected);
});

test('hosts are those that are asked for by name', () => {
  const named = 'http.host in {"a.example.com"} or http.request.full_uri wildcard "https://b.example.com/*"';
  const others = 'http.host ne "c.example.com" and http.host wildcard "*.example.com"';
  expect(namedHosts(of(`${named} or (${others})`))).toEqual(['a.example.com', 'b.example.com']);
});

test('what is said to be covered or excluded is so for every request', async () => {
  const texts = ['/', '/a', '/A', '/b', '/ab', '/ba', '/aa', '/aba'];
  const requests = texts.flatMap((path) => [true, false].map((ssl) => ({ path, ssl })));
  const tests = texts.flatMap((text) => [
    { text: `path eq "${text}"`, holds: ({ path }) => path === text },
    { text: `path ne "${text}"`, holds: ({ path }) => path !== text },
    { text: `starts_with(path, "${text}")`, holds: ({ path }) => path.startsWith(text) },
    { text: `ends_with(path, "${text.slice(1)}")`, holds: ({ path }) => path.endsWith(text.slice(1)) },
    { text: `path contains "${text.slice(1)}"`, holds: ({ path }) => path.includes(text.slice(1)) },
    { text: `path wildcard "${text}*a"`, holds: ({ path }) => new RegExp(`^${text}.*a$`, 'i').test(path) },
    { text: 'ssl', holds: ({ ssl }) => ssl },
  ]);
  const { rule } = fc.letrec((tie) => ({
    rule: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...tests),
      tie('rule').map((one) => ({ text: `not (${one.text})`, holds: (request) => !one.holds(request) })),
      fc.tuple(tie('rule'), fc.constantFrom('and', 'or'), tie('rule')).map(([one, word, other]) => ({
        text: `(${one.text} ${word} ${other.text})`,
        holds: (request) => [one, other][word === 'and' ? 'every' : 'some'](({ holds }) => holds(request)),
      })),
    ),
  }));
  const pairs = await fc.sample(fc.tuple(rule, rule), { seed: 1, numRuns: 2_000 });
  const claimed = (claim) => pairs.filter(([outer, inner]) => claim(of(outer.text), of(inner.text)));
  const verdictsOf = (some) => new Set(some.flatMap(([outer, inner]) => requests.filter(inner.holds).map(outer.holds)));
  expect(verdictsOf(claimed(covers))).toEqual(new Set([true]));
  expect(verdictsOf(claimed(excludes))).toEqual(new Set([false]));
});
