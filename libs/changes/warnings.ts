// The warnings of a card. One that several steps share is shown once, so that a long plan stays readable.
import type { Language } from '#libs/base';
import type { Card, CardStep } from '#libs/messages';

/** What the approver should know of a step that is, or may be, sent. */
function stepWarnings({ state, warnings, irreversible }: CardStep, language: Language): Set<string> {
  if (state !== 'waiting' && state !== 'applied' && state !== 'unknown') return new Set();
  const cannot = { en: 'Cannot be undone', ko: '되돌릴 수 없음' }[language];
  const final = irreversible ? [`${cannot}: ${irreversible[language]}`] : [];
  return new Set([...warnings.map((warning) => warning[language]), ...final]);
}

/** The note and warnings to show under a step. Those that it shares with another step are in `cardWarnings`. */
export function stepRemarks(step: CardStep, language: Language, card: Pick<Card, 'steps'>): string[] {
  const isShared = (caution: string): boolean =>
    card.steps.some((other) => other !== step && stepWarnings(other, language).has(caution));
  const own = [...stepWarnings(step, language)].filter((caution) => !isShared(caution));
  return step.note ? [step.note[language], ...own] : own;
}

/** The warnings about the plan as a whole, then each that several steps share, once. */
export function cardWarnings({ warnings, steps }: Pick<Card, 'warnings' | 'steps'>, language: Language): string[] {
  const uses = steps.flatMap((step, index) => [...stepWarnings(step, language)].map((text) => ({ text, index })));
  const shared = [...Map.groupBy(uses, ({ text }) => text)].flatMap(([text, all]) => {
    const numbers = all.map(({ index }) => index + 1);
    return numbers.length > 1 ? aboutSteps(numbers, text, language) : [];
  });
  return [...warnings.map((warning) => warning[language]), ...shared];
}

/** "Steps 1–3, 7: …" */
export function aboutSteps(numbers: number[], remark: string, language: Language): string {
  const ends = numbers.filter((number) => !numbers.includes(number + 1));
  const runs = numbers
    .filter((number) => !numbers.includes(number - 1))
    .map((start, run) => (start === ends[run] ? start : `${start}–${ends[run]}`))
    .join(', ');
  return { en: `${numbers.length > 1 ? 'Steps' : 'Step'} ${runs}: ${remark}`, ko: `${runs}단계: ${remark}` }[language];
}
