// Turns a recipe's `hours`, `from` and `to` into the window of a form.
import type { WindowParams } from '#libs/base';
import { readPeriod } from '#libs/forms';

/** Returns undefined if no period says the same, as for some hours before a given end. */
export function periodFrom({ hours, from, to }: WindowParams, usualHours = 24): string | undefined {
  if (from === undefined) return to === undefined ? readPeriod(`last ${lengthOf(hours ?? usualHours)}`) : undefined;
  // In a period, a last day is included. In a recipe, it is the moment at which that day begins.
  const moment = (time: string): string => (/^\d{4}-\d\d-\d\d$/.test(time) ? `${time} 00:00` : time);
  return readPeriod(to === undefined ? `since ${moment(from)}` : `${moment(from)} to ${moment(to)}`);
}

/** People say "10 minutes", "24 hours" and "7 days". */
function lengthOf(hours: number): string {
  if (!Number.isInteger(hours)) return `${Math.round(hours * 60)} minutes`;
  return hours > 24 && hours % 24 === 0 ? `${hours / 24} days` : `${hours} hours`;
}
