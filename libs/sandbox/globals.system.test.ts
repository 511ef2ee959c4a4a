import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { programTime } from '#libs/base';
import { clock, sharedSandbox } from '#test/sandbox';

const { run, valueOf } = sharedSandbox();

const EXPRESSIONS = [
  'at.toLocaleString()',
  'at.toLocaleDateString()',
  'at.toLocaleTimeString()',
  'at.toLocaleString("ko-KR", { timeZone: "Asia/Tokyo", hour12: false })',
  'at.toLocaleString(undefined, { timeZone: undefined, timeZoneName: "short" })',
  'at.toLocaleString("en-GB", { dateStyle: "full" })',
  'at.toLocaleDateString("sv-SE", { hour: "2-digit" })',
  'at.toLocaleTimeString("en", { weekday: "long" })',
  'new Date(NaN).toLocaleString()',
  '[at, 1234.5].toLocaleString("de")',
  'new Intl.DateTimeFormat("en", { month: "long" }).formatToParts(at)',
  'Intl.DateTimeFormat().formatRange(at, new Date(+at + 3e8))',
  'Intl.DateTimeFormat().resolvedOptions().timeZone',
  '[1234567.891, -0, NaN, 10n ** 20n].map((n) => n.toLocaleString())',
  '[1e4, 2e8].map(new Intl.NumberFormat(undefined, { notation: "compact" }).format)',
  '["z10", "z9", "Z1", "é", "가", "a_b", "a-b", "a.b", "a1", "ab", ""].sort((a, b) => a.localeCompare(b))',
  '[..."az09.-"].flatMap((a) => [..."az09.-"].map((b) => `x${a}z`.localeCompare(`x${b}`)))',
  '["z10", "z9"].sort((a, b) => a.localeCompare(b, undefined, { numeric: true }))',
  '["b", "A"].sort(new Intl.Collator().compare)',
  'new Intl.RelativeTimeFormat().format(-3, "day")',
  'new Intl.ListFormat().format(new Set(["a", "b", "c"]))',
  'new Intl.DisplayNames(undefined, { type: "region" }).of("KR")',
  'new Intl.PluralRules("en").select(1)',
  '[...new Intl.Segmenter().segment("한👍🏽")].map(({ segment }) => segment)',
  '"I".toLocaleLowerCase("tr")',
  '[at.getDate(), at.getDay(), at.getHours(), at.getMinutes(), at.getTimezoneOffset()]',
  'hours((day, hour) => new Date(2026, 0, day, hour, 30))',
  'hours((day, hour) => new Date(new Date(Date.UTC(2026, 0, day, hour)).toISOString().slice(0, 16)))',
  'hours((day, hour) => new Date(2026, 0, day, 12).setHours(hour, 15))',
  'hours((day, hour) => new Date(2026, 0, 1, hour).setDate(day))',
  'hours((day, hour) => new Date(Date.UTC(2026, 0, day, hour)).getHours())',
  '["2026-03-08", "2026-03-08 04:00", "March 8, 2026 04:00", "2026-03-08T04:00+09:00"].map(Date.parse)',
  '[new Date(at) instanceof Date, at.constructor === Date, new Date(2026, NaN).getTime(), new Date(2026, 12, 0)]',
  'new URL("../b?x=1#y", "https://한국.example/a/c").href',
  'new URLSearchParams({ q: "a b&c" }).toString()',
  'new TextDecoder().decode(new TextEncoder().encode("한글"))',
  '[...structuredClone(new Map([[1, { at }]]))]',
  'atob(btoa("ops"))',
];

// The days are those around the clock changes of 2026 in New York and on Lord Howe Island.
const program = `const at = new Date('2026-03-08T16:05:09Z');
  const hours = (read) => [66, 67, 94, 95, 276, 277, 305].flatMap((day) => Array.from({ length: 24 }, (_, hour) => +read(day, hour)));
  return JSON.stringify({ ${EXPRESSIONS.map((text) => `${JSON.stringify(text)}: ${text}`).join(',\n')} })`;

test.each([
  ['Asia/Seoul', 'ko', 'ko_KR'],
  ['America/New_York', 'en', 'en_US'],
  ['Australia/Lord_Howe', 'en', 'en_US'],
] as const)('dates, locales and web APIs agree with Node in %s', async (timezone, language, locale) => {
  const env = { TZ: timezone, LC_ALL: locale };
  const expected = execFileSync(process.execPath, ['-p', `(() => { ${program} })()`], { env, encoding: 'utf8' });
  const actual = await valueOf(program, { clock: { ...clock, timezone }, language });
  expect(JSON.parse(actual as string)).toEqual(JSON.parse(expected));
});

describe('Intl', () => {
  test('formats the pinned time in the zone that is asked for', async () => {
    const code = `return [new Date().toLocaleString('ko-KR', { timeZone: 'Asia/Seoul' }), Intl.DateTimeFormat().format()]`;
    const job = { clock: { ...clock, timezone: 'America/Los_Angeles' } };
    expect(await valueOf(code, job)).toEqual(['2026. 9. 15. 오전 10:00:00', '9/14/2026']);
  });

  test('refuses an unknown zone', async () => {
    const ending = await run(`\nnew Intl.DateTimeFormat('en', { timeZone: 'Mars/Base' })`);
    expect(ending).toMatchObject({ message: 'RangeError: Invalid time zone specified: Mars/Base (line 2)' });
  });
});

test('time is synchronous and takes dates', async () => {
  const code = `return [time.day(-1), time.between(new Date(2026, 8, 1)), time.format(new Date())]`;
  const { day, between } = programTime(clock);
  expect(await valueOf(code)).toEqual([day!(-1), between!('2026-09-01'), '2026-09-15 10:00']);
});
