import { expect, test } from 'vitest';
import { cardLines } from './card-body.ts';

const [SHARED, OWN, FINAL] = ['Origin', 'Paused', 'Gone'].map((en) => ({ en: `${en}.`, ko: `${en} 경고.` }));
const step = (more) => ({ title: OWN, instance: 'default', before: null, after: null, state: 'waiting', ...more });
const remarks = (steps, language) =>
  cardLines({ steps, warnings: [] }, language).filter((line) => line.trimStart().startsWith('!'));

test('a warning that steps share is said once, with the steps that it still applies to', () => {
  const steps = Array.from({ length: 23 }, (_, n) =>
    step({ warnings: n === 4 ? [SHARED, OWN] : [SHARED], ...(n === 9 && { state: 'in_place' }) }),
  );
  expect(remarks(steps, 'en')).toEqual(['   ! Paused.', '! Steps 1–9, 11–23: Origin.']);
  expect(remarks(steps, 'ko')).toEqual(['   ! Paused 경고.', '! 1–9, 11–23단계: Origin 경고.']);
});

test('so is a reason why they cannot be undone', () => {
  const steps = [1, 2].map(() => step({ warnings: [], irreversible: FINAL }));
  expect(remarks(steps, 'en')).toEqual(['! Steps 1–2: Cannot be undone: Gone.']);
});
