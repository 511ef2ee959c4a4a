// The warnings of a card. A warning that several steps share is shown once, so that a long plan stays readable.
import { clip, type Language } from '#libs/base';
import { formatCount, type Card, type CardStep } from '#libs/messages';
import { timedStepWarnings } from './time-limits.ts';

/** Whether a step was sent or may still be sent. Other steps have no warnings. */
export const mayTakeEffect = ({ state }: CardStep): boolean =>
  state === 'waiting' || state === 'applied' || state === 'unknown';

function stepWarnings(step: CardStep, language: Language): Set<string> {
  const { warnings, irreversible } = step;
  if (!mayTakeEffect(step)) return new Set();
  const cannot = { en: 'Cannot be undone', ko: '되돌릴 수 없음' }[language];
  const final = irreversible ? [`${cannot}: ${irreversible[language]}`] : [];
  return new Set([...[...timedStepWarnings(step), ...warnings].map((warning) => warning[language]), ...final]);
}

const MAX_RUNS_CHARS = 30;

type Listed = Pick<Card, 'warnings' | 'steps'>;

/** Sorts the warnings into those of one step, which follow its note, and those of the plan or of several steps. */
export function sortWarnings(
  { warnings, steps }: Listed,
  language: Language,
): { ofSteps: string[][]; ofCard: string[] } {
  const own = steps.map((step) => [...stepWarnings(step, language)]);
  const uses = own.flatMap((texts, index) => texts.map((text) => ({ text, number: index + 1 })));
  const shared = new Map([...Map.groupBy(uses, ({ text }) => text)].filter(([, all]) => all.length > 1));
  return {
    ofSteps: steps.map(({ note }, index) => [
      ...(note ? [note[language]] : []),
      ...(own[index] ?? []).filter((text) => !shared.has(text)),
    ]),
    ofCard: [
      ...warnings.map((warning) => warning[language]),
      ...[...shared].map(([text, all]) =>
        aboutSteps(
          all.map(({ number }) => number),
          text,
          language,
        ),
      ),
    ],
  };
}

/** Matches a host name, an address or a figure, or a list of them. A version such as 1.2 is none of these. */
const PARTICULARS = /(?:(?<![\w.])(?!\d\.\d(?!\.?\d))(?:[\w*-]+(?:[.:]+[\w-]+)+|\d[\d,]*)(?:, (?:[A-Z]+ )?)?)+/g;

/**
 * Lists each distinct warning and note once, with how many steps it is about. Warnings that differ only in their names,
 * addresses or figures count as one, and one of them is quoted. Failures come first, and then high risks.
 */
export function tallyWarnings({ warnings, steps }: Listed, language: Language): string[] {
  const ofPlan = warnings.map((warning) => warning[language]);
  const ofSteps = steps
    .flatMap((step, index) =>
      [...(step.note ? [step.note[language]] : []), ...stepWarnings(step, language)].map((text) => ({
        text,
        step,
        number: index + 1,
      })),
    )
    .sort((a, b) => urgency(b.step) - urgency(a.step));
  const kindOf = (text: string): string => text.replace(PARTICULARS, '…');

  return [
    ...[...Map.groupBy(ofPlan, kindOf).values()].map(([first = '', ...rest]) => {
      const more = formatCount(rest.length);
      return rest.length > 0
        ? { en: `${first} (${more} more like this)`, ko: `${first} (같은 경고 ${more}건 더)` }[language]
        : first;
    }),
    ...[...Map.groupBy(ofSteps, ({ text }) => kindOf(text)).values()].map((like) => {
      const numbers = [...new Set(like.map(({ number }) => number))].sort((a, b) => a - b);
      const texts = [...new Set(like.map(({ text }) => text))];
      if (numbers.length === 1) return aboutSteps(numbers, texts.join(' '), language);
      const [count, which] = [
        formatCount(numbers.length),
        clip(runsOf(numbers), MAX_RUNS_CHARS).replace(/,[^,]*…$/, ', …'),
      ];
      const example = texts.length > 1 ? { en: ', such as', ko: ', 예' }[language] : '';
      return `${{ en: `${count} steps (${which})`, ko: `${count}건(${which}단계)` }[language]}${example}: ${texts[0]}`;
    }),
  ];
}

/** How much a step needs a reader's attention. */
export function urgency({ state, highRisk }: Pick<CardStep, 'state' | 'highRisk'>): number {
  return state === 'failed' || state === 'unknown' ? 2 : Number(highRisk);
}

/** Puts step numbers in front of a remark, as in "Steps 1–3, 7: …". */
export function aboutSteps(numbers: number[], remark: string, language: Language): string {
  const runs = runsOf(numbers);
  return { en: `${numbers.length > 1 ? 'Steps' : 'Step'} ${runs}: ${remark}`, ko: `${runs}단계: ${remark}` }[language];
}

function runsOf(numbers: number[]): string {
  const all = new Set(numbers);
  const ends = numbers.filter((number) => !all.has(number + 1));
  return numbers
    .filter((number) => !all.has(number - 1))
    .map((start, run) => (start === ends[run] ? start : `${start}–${ends[run]}`))
    .join(', ');
}
