import { expect, test } from 'vitest';
import { bodyLines, cardLines, groupedBody, planFile } from './card-body.ts';
import { cardFacts } from './card-text.ts';

const both = (en, ko = en) => ({ en, ko });
const step = (more) => ({ action: 'a', instance: 'default', state: 'waiting', warnings: [], highRisk: false, ...more });
const times = (length, make) => Array.from({ length }, (_, n) => make(n));
const lines = (steps, language: 'en' | 'ko' = 'en', warnings = []) =>
  bodyLines(groupedBody({ steps, warnings }, language));

const setting = (n, more = {}) =>
  step({
    title: both(`Set TLS of z${n}.test`, `z${n}.test TLS 변경`),
    zone: `z${n}.test`,
    before: { value: n < 32 ? '1.1' : '1.0' },
    after: { value: '1.2' },
    ...more,
  });
const record = (n, more = {}) =>
  step({
    title: both(`Add the A record h${n}.z.test`),
    zone: 'z.test',
    before: null,
    after: { name: `h${n}.z.test`, content: `192.0.2.${n}`, ttl: n === 7 ? 60 : 300 },
    ...more,
  });

test('like steps are one entry that counts their values', () => {
  expect(lines(times(212, setting))).toEqual([
    'Set TLS of 212 zones to 1.2: 180 from 1.0, 32 from 1.1',
    '     zones: z0.test, z1.test, z2.test, z3.test, z4.test and 207 more',
    '   - value: 1.0 (×180)',
    '   - value: 1.1 (×32)',
    '   + value: 1.2',
  ]);
  expect(lines(times(212, setting), 'ko')[0]).toBe('212개 존 TLS 변경: 1.0 → 1.2 180건, 1.1 → 1.2 32건');
  expect(lines(times(200, record))).toEqual([
    'Add the A record for 200 names',
    '     zones: z.test',
    '     names: h0.z.test, h1.z.test, h2.z.test, h3.z.test, h4.z.test and 195 more',
    '   + content: 200 values, such as 192.0.2.0, 192.0.2.1',
    '   + ttl: 300 (×199)',
    '   + ttl: 60 (×1)',
  ]);
});

test.each([
  { highRisk: true },
  { irreversible: both('Gone.') },
  { forMs: 60_000 },
  { state: 'unknown' },
  { impact: { text: both('Many.'), wide: [both('A country.')] } },
])('a step that differs by %j stands alone', (odd) => {
  const { entries } = groupedBody({ steps: times(200, (n) => record(n, n === 99 ? odd : {})), warnings: [] }, 'en');
  expect(entries.map(({ title }) => title)).toEqual([
    'Add the A record for 199 names',
    expect.stringContaining('100. Add the A record h99.z.test'),
  ]);
});

test('warnings that differ only in names and addresses are counted, and no other warning is lost', () => {
  const warningsOf = (n) => [
    both(`Anyone can reach ${n % 2 ? `192.0.2.${n}` : `2001:db8::${n}`}.`),
    ...(n === 150 ? [both('Clients of TLS 1.0 are refused.')] : []),
    ...(n === 160 ? [both('Clients of TLS 1.2 are refused.')] : []),
  ];
  const steps = times(200, (n) => record(n, { warnings: warningsOf(n), highRisk: n === 160 }));
  const stays = times(300, (n) => both(`Stays: h${n}.z.test.`));
  expect(lines(steps, 'en', stays).filter((line) => line.startsWith('!'))).toEqual([
    '! Stays: h0.z.test. (299 more like this)',
    '! 200 steps (1–200), such as: Anyone can reach 2001:db8::160.',
    '! Step 161: Clients of TLS 1.2 are refused.',
    '! Step 151: Clients of TLS 1.0 are refused.',
  ]);
});

test('a timed step says how long it lasts, what it would have met, and when it is lifted', () => {
  const impact = { text: both('It would have met 90 requests.'), wide: [both('A whole country.')] };
  const block = record(1, { forMs: 5_400_000, impact, after: null });
  expect(cardLines({ steps: [block], warnings: [] }, 'en').slice(1)).toEqual([
    expect.stringMatching(/^ {3}Lasts 1 hour 30 minutes/),
    '   It would have met 90 requests.',
    '   ! Wide: A whole country.',
  ]);

  const liftsAt = (state) =>
    cardFacts(
      { state: 'applied', steps: [{ ...block, state, endsAt: '2026-09-15T16:30:00.000Z' }] },
      { language: 'en', timezone: 'Asia/Seoul' },
    ).find(({ label }) => label === 'Lifts at')?.value;
  expect([liftsAt('applied'), liftsAt('undone')]).toEqual([
    '2026-09-16 01:30 (Asia/Seoul), unless extended',
    undefined,
  ]);
});

test('an extension says when it is lifted without it only while it waits, and a mitigation with no limit says so', () => {
  const extension = record(1, { forMs: 60_000, extends: { endsAt: '2026-09-15T16:30:00.000Z' } });
  const said = (state, steps) => {
    const card = { id: 'plan', state, steps, warnings: [], expiresAt: '2026-09-15T16:25:00.000Z' };
    const request = { language: 'en', timezone: 'UTC' };
    return planFile(card, { request, cards: [card], evidence: { notices: ['Already there (1): A www'] } });
  };
  expect(said('pending', [extension])).toContain('Lifts at: 2026-09-15 16:30 (UTC), unless this is approved');
  expect(said('applied', [{ ...extension, state: 'applied' }])).not.toContain('16:30');
  expect(said('pending', [record(1, { impact: { text: both('90'), wide: [] } })])).toContain('no time limit');
  expect(said('pending', [record(1)])).toMatch(/ttl: 300\n! Already there \(1\): A www$/);
});

test('what is in place comes last, and is no risk', () => {
  const steps = times(8, (n) => setting(n, { highRisk: true, state: n < 4 ? 'in_place' : 'waiting' }));
  const marks = groupedBody({ steps, warnings: [] }, 'en').entries.map(({ title }) => /\(.*\)/.exec(title)[0]);
  expect(marks).toEqual(['(high risk)', '(already in place)']);
});
