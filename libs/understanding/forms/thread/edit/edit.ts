// A follow-up together with the form that it edits. Each step of the edit changes some parts of a copy of that form.
import type { Condition, Form } from '#libs/messages';
import type { Draft } from '../../draft/draft.ts';
import { usualFigure } from '../../subjects/traits.ts';

export interface Edit extends Draft {
  previous: Form;
  /** Whether the message adds to the last question, as "and bandwidth too" does. Otherwise it replaces parts. */
  adds: boolean;
  /** Whether its grouping divides the last groups further, and does not take their place. */
  subdivides: boolean;
  /** The fields and measures that the message drops. */
  removed: string[];
  /** The message's conditions, apart from those on a field that the last share was of. */
  narrowing: Condition[];
}

export function isOneValue({ op, not, values }: Condition): boolean {
  return op === 'is' && !not && values.length === 1 && !String(values[0]).endsWith('xx');
}

export function usualShown({ subject }: Edit): string[] {
  return subject.kind === 'dataset' ? [usualFigure(subject)] : [];
}
