import { expect, test } from 'vitest';
import { typedText, unwrapMarkup } from './slack-markup.ts';

test.for([
  ['<http://example.com|example.com>의 MX 레코드 좀', 'example.com의 MX 레코드 좀'],
  ['purge <https://example.net/app.js?v=3&amp;lang=en>', 'purge https://example.net/app.js?v=3&lang=en'],
  ['<http://a.com/?x=1&amp;y=2|a.com/?x=1&amp;y=2>', 'a.com/?x=1&y=2'],
  ['<https://a.com/x|https://a.com/x>', 'https://a.com/x'],
  ['<http://example.com|EXAMPLE.com>', 'EXAMPLE.com'],
  ['*.<http://a.com|a.com> and <http://_dmarc.a.com|_dmarc.a.com>', '*.a.com and _dmarc.a.com'],
  ['<http://xn--bj0bj06e.kr|한글.kr> dns', '한글.kr dns'],
  ['<redis://cache.a.com:6379>', 'redis://cache.a.com:6379'],
  ['<mailto:x@a.com|x@a.com>', 'x@a.com'],
  ['<tel:01012345678|010-1234-5678>', '010-1234-5678'],
  ['<@U1> <#C1|ops> <#C2|> <!here> <!subteam^S1|@oncall>', '@U1 #ops #C2 @here @oncall'],
  ['  “v=spf1\u00a0-all”\n', '“v=spf1\u00a0-all”'],
])('%s was typed as %s', ([received, typed]) => {
  expect(typedText(received)).toBe(typed);
});

test('a label that hides where a link goes gives way to the link', () => {
  expect(typedText('<https://example.org|example.com>')).toBe('https://example.org');
  expect(typedText('<mailto:x@a.com|y@a.com>')).toBe('mailto:x@a.com');
});

test('text from another surface keeps its angle brackets and entities', () => {
  expect(unwrapMarkup('ttl < 300 &amp; hits > 5 <b>')).toBe('ttl < 300 &amp; hits > 5 <b>');
});
