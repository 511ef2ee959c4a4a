// The source may change between the card and the write. A step that would now do something else is not sent.
import { stringify } from 'safe-stable-stringify';
import { Preview, type CardStep } from '#libs/messages';
import type { Plan } from '../plan.ts';

/** Whether sending the step now would do just what its approver was shown. */
export function isAsShown(now: Preview, step: CardStep, { version }: Pick<Plan, 'version'>): boolean {
  if (step.state === 'in_place') return false;
  const shown = Preview.parse(step);
  if (version > 1) return stringify(now) === stringify(shown);

  // Cards of version 1 had more warnings than current cards. Such a card matches if it has every current warning.
  const isCovered = now.warnings.every(({ en }) => shown.warnings.some((said) => beginsWith(said.en, en)));
  const asThen = { ...now, warnings: shown.warnings, highRisk: now.highRisk || shown.highRisk };
  return isCovered && stringify(asThen) === stringify(shown);
}

/**
 * Whether the old warning `said` begins with `sentence`. `said` may add items to a list at the end of `sentence`, but
 * may not extend its last word: 192.0.2.22 does not match 192.0.2.2.
 */
function beginsWith(said: string, sentence: string): boolean {
  const start = sentence.replace(/\.$/, '');
  return said.startsWith(start) && /^(?:\.?$|\.?[\s,;])/.test(said.slice(start.length));
}
