// The warnings of a card. A warning that several steps share is shown once, so that a long plan stays readable.
import type { Language } from '#libs/base';
import type { Card, CardStep } from '#libs/messages';

/** Returns the warnings of a step that was sent or may still be sent. Other steps have no warnings. */
function stepWarnings({ state, warnings, irreversible }: CardStep, language: Language): Set<string> {
  if (state !== 'waiting' && state !== 'applied' && state !== 'unknown') return new Set();
  const cannot = { en: 'Cannot be undone', ko: '되돌릴 수 없음' }[language];
  const final = irreversible ? [`${cannot}: ${irreversible[language]}`] : [];
  return new Set([...warnings.map((warning) => warning[language]), ...final]);
}

/** Returns the note and warnings to show under a step. `cardWarnings` has the warnings that steps share. */
export function stepRemarks(step: CardStep, language: Language, card: Pick<Card, 'steps'>): string[] {
  const isShared = (caution: string): boolean =>
    card.steps.some((other) => other !== step && stepWarnings(other, language).has(caution));
  const own = [...stepWarnings(step, language)].filter((caution) => !isShared(caution));
  return step.note ? [step.note[language], ...own] : own;
}

/** Lists the warnings about the whole plan, and then, once each, the warnings that several steps share. */
export function cardWarnings({ warnings, steps }: Pick<Card, 'warnings' | 'steps'>, language: Language): string[] {
  const uses = steps.flatMap((step, index) => [...stepWarnings(step, language)].map((text) => ({ text, index })));
  const shared = [...Map.groupBy(uses, ({ text }) => text)].flatMap(([text, all]) => {
    const numbers = all.map(({ index }) => index + 1);
    return numbers.length > 1 ? aboutSteps(numbers, text, language) : [];
  });
  return [...warnings.map((warning) => warning[language]), ...shared];
}

/** Puts step numbers in front of a remark, as in "Steps 1–3, 7: …". */
export function aboutSteps(numbers: number[], remark: string, language: Language): string {
  const ends = numbers.filter((number) => !numbers.includes(number + 1));
  const runs = numbers
    .filter((number) => !numbers.includes(number - 1))
    .map((start, run) => (start === ends[run] ? start : `${start}–${ends[run]}`))
    .join(', ');
  return { en: `${numbers.length > 1 ? 'Steps' : 'Step'} ${runs}: ${remark}`, ko: `${runs}단계: ${remark}` }[language];
}
