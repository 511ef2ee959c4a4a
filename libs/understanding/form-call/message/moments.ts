// A question can take its period from a moment that is told beside it: "it went out at 10, any hits yet?".
import { findTimePhrases, readPeriod } from '#libs/forms';

const GOES_ON =
  /\b(?:since|after(?:wards?)?|yet|so far)\b|이후|그 ?(?:뒤|후|때부터)|[고한] ?(?:나서|뒤|후)|아직|지금까지/i;
const UP_TO_NOW = /\b(?:so far|(?:until|till|up to) now)\b|지금까지/gi;
/** In "since we moved the blog (Tuesday)", the brackets tell when. */
const EVENT = /\b(?:since|after) (?:we|the|our)(?: [a-z]+){1,4} (?=\()/i;
/** A bare "at 10" is no time phrase, but "since 10:00" is. */
const BARE_HOUR = /\bat (\d{1,2})(?= ?[,.;)!-](?!\d)| (?:and|so)\b|$)/i;

/**
 * If a message has one moment and asks what has happened from then on, returns a function that puts "since" before that
 * moment, in the message or in a quote of it.
 */
export function sinceItsMoment(message: string): ((text: string) => string) | undefined {
  const told = message.replace(UP_TO_NOW, ' ');
  const [moment, ...others] = findTimePhrases(told).filter(({ kind }) => kind !== 'grain');
  if (!GOES_ON.test(message) || others.length > 0) return undefined;
  if (!moment) return (text) => text.replace(UP_TO_NOW, ' ').replace(BARE_HOUR, 'since $1:00');
  const typed = told.slice(moment.start, moment.end);
  const since = moment.kind === 'period' && moment.past ? readPeriod(`since ${moment.past}`) : undefined;
  if (since === undefined) return undefined;
  return (text) => text.replace(UP_TO_NOW, ' ').replace(EVENT, '').replace(typed, `${since} `).trim();
}
