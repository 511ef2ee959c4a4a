import { stringify } from 'safe-stable-stringify';
import { Preview, type CardStep } from '#libs/messages';
import type { Plan } from './plan.ts';

/** Whether sending the step now would do just what its approver was shown. */
export function isAsShown(now: Preview, step: CardStep, { version }: Pick<Plan, 'version'>): boolean {
  if (step.state === 'in_place') return false;
  const shown = Preview.parse(step);
  if (version > 1) return stringify(now) === stringify(shown);

  // A plan of version 1 also warned of what is normal. Its card may say more than today's would, but never less.
  const isCovered = now.warnings.every(({ en }) => shown.warnings.some((said) => beginsWith(said.en, en)));
  const asThen = { ...now, warnings: shown.warnings, highRisk: now.highRisk || shown.highRisk };
  return isCovered && stringify(asThen) === stringify(shown);
}

/** The sentence may go on with further items of its list, but not with more of its last word. */
function beginsWith(said: string, sentence: string): boolean {
  const start = sentence.replace(/\.$/, '');
  return said.startsWith(start) && /^(?:\.?$|\.?[\s,;])/.test(said.slice(start.length));
}
