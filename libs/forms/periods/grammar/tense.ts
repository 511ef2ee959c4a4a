// The two readings of a period. "March" is the last one in a question about traffic, and the next one about an expiry.
import { floats, type Moment, type Period } from './period.ts';

const isFuture = ({ date }: Moment): boolean =>
  (date?.offset ?? 0) > 0 || date?.which === 'next' || date?.which === 'coming';
const isPast = ({ date }: Moment): boolean => !date || (date.offset ?? 0) < 0 || date.which === 'last';

export function pastOf(period: Period): Period | undefined {
  return period.shape === 'next' || ('moment' in period && isFuture(period.moment)) ? undefined : period;
}

export function aheadOf(period: Period): Period | undefined {
  if (!('moment' in period)) return period.shape === 'next' ? period : undefined;
  const { moment } = period;
  if (period.shape === 'range' && isFuture(period.end)) return period;
  if (isPast(moment) || (period.shape === 'since' && !isFuture(moment))) return undefined;
  if (!moment.date || !floats(moment) || (period.shape === 'range' && !floats(period.end))) return period;
  return { ...period, moment: { ...moment, date: { ...moment.date, which: 'coming' } } };
}
