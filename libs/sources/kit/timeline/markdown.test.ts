import { expect, test } from 'vitest';
import { exactTime } from './exact-time.ts';
import { asText } from './markdown.ts';

test.each([
  ['proxied: false → true', 'proxied: false → true'],
  ['until 2027-01-04 03:10:00', 'until 2027-01-04 03:10:00'],
  ['[sign in](https://evil.example)', '`[sign in](https://evil.example)`'],
  ['see https://evil.example', '`see https://evil.example`'],
  ['WWW.evil.example', '`WWW.evil.example`'],
  ['@everyone <img src=x> :tada:', '`@everyone <img src=x> :tada:`'],
  ['a`` *b*\n\n# c', '``` a`` *b* # c ```'],
])('%j stays text in Markdown', (text, written) => expect(asText(text)).toBe(written));

test('a time in the hour that a clock change repeats says which of the two it is', () => {
  const times = ['04:30', '05:30', '06:30'].map((time) => exactTime(`2027-11-07T${time}:05Z`, 'America/New_York'));
  expect(times).toEqual(['2027-11-07 00:30:05', '2027-11-07 01:30:05 -04:00', '2027-11-07 01:30:05 -05:00']);
});
