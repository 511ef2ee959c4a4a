import { expect, test } from 'vitest';
import { emptyEvidence } from './answer/evidence.ts';
import { footerLines } from './reply.ts';

const day = (date) => ({ from: `2026-11-0${date}T00:00:00Z`, to: `2026-11-0${date + 1}T00:00:00Z` });

test('the footer leaves out a window that the answer gives as a fact', () => {
  const lines = footerLines({
    request: { language: 'en', timezone: 'UTC' },
    status: 'answered',
    route: 'recipe',
    answer: { headline: '', facts: [{ label: 'Compared with', value: '2026-11-01 00:00 – 2026-11-02 00:00 (UTC)' }] },
    evidence: { ...emptyEvidence('2026-11-05T00:00:00Z'), windows: [day(1), day(3)] },
  });
  expect(lines.slice(0, -1)).toEqual(['Window: 2026-11-03 00:00 – 2026-11-04 00:00 (UTC)']);
});
