// Turns "someone purges example.com" into the question that a log answers: "who purged example.com".
import { LITERAL, pattern } from './sentence.ts';

const DEED = pattern`^(?:any|some)(?:one|body) (?:(?:does|runs) an? (?<verb>purge)|(?<verb>[a-z]+)s)\b(?<object>.*)|^(?<object>\S+) gets an? (?<verb>purge)(?<all> everything)?$`;

export function whoDid(event: string): string | undefined {
  const korean = /^(.*(?:퍼지|배포|롤백)) ?[하되]면$/.exec(event)?.[1];
  if (korean) return `누가 ${korean}했어`;
  const { verb, object, all = '' } = DEED.exec(event)?.groups ?? {};
  // The log does not say which way a setting moved.
  if (!verb || /^(?:lower|raise|increase|decrease|reduce|weaken|loosen|tighten)$/i.test(verb)) return undefined;
  // The audit log has sign-ins to the account, and none to a site.
  if (/^(?:log|sign)$/i.test(verb) && new RegExp(LITERAL).test(event)) return undefined;
  return `who ${verb.replace(/e?$/, 'ed')}${all && `${all} on`} ${object?.trim()}`;
}
