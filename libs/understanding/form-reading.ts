// Puts the form parser to work for the matcher: it gives the parser the thread, and holds back a form when the rest of
// the message shows that something else may be meant.
import { findTimePhrases, isUsualHost, type Subject } from '#libs/forms';
import type { Form } from '#libs/messages';
import { createFormParser, findLiterals, type Reading, type Thread } from './forms/index.ts';
import type { PreviousTurn } from './recipes/follow-ups.ts';
import { scheduleNotices } from './schedule-warnings.ts';

/** What the matcher has already found out about the message. */
export interface Findings {
  topics: string[];
  isDoubtful: boolean;
}

export type FormReader = (message: string, previous: PreviousTurn | undefined, findings: Findings) => Reading;

/** Words that ask for something to be sent: 보내 is "send", and 매일 and the like are "every day". */
const DELIVERY = /send|post|report|보내|매[일주달월]/i;

/** The asker's own report is what the answer is for, and no schedule. */
const OWN_REPORT = /\bfor (?:the|my|our|a) (?:daily|weekly|monthly|quarterly) [a-z]+/i;

export function createFormReader(subjects: Subject[]): FormReader {
  const parse = createFormParser(subjects);
  const ownTopics = new Set(subjects.flatMap(({ topics }) => topics));

  /** With no zone named, "p95 latency by route" is as likely to be about the application's own metrics. */
  function fitsAnotherSource({ of, scope, show, by = [] }: Form, topics: string[]): boolean {
    const subject = subjects.find(({ name }) => name === of);
    const isImpliedFigure = subject?.kind === 'dataset' && subject.implied === true && show !== undefined;
    // A short name, such as "api", may be a service's too.
    const isPlaced = (scope !== undefined && !isUsualHost(scope[0] ?? '')) || by.includes(subject?.scope ?? '');
    return isImpliedFigure && !isPlaced && topics.some((topic) => !ownTopics.has(topic));
  }

  return (message, previous, { topics, isDoubtful }) => {
    const reading = parse(message, { ...threadOf(previous), isDoubtful });
    const { form, isEdit } = reading;
    // With no site named, "what is wrong with the replica?" is no question for a first look.
    const isOfSites =
      Array.isArray(reading.startsFrom?.scope) || (topics.length > 0 && topics.every((topic) => ownTopics.has(topic)));
    if (!form) return isOfSites ? reading : { nearest: reading.nearest };
    // "Daily" is a grain in "visitors daily", and a schedule in "send me the visitors daily".
    const isScheduled =
      (!form.grain || DELIVERY.test(message)) && scheduleNotices(message.replace(OWN_REPORT, '')).length > 0;
    return isScheduled || (!isEdit && fitsAnotherSource(form, topics)) ? { nearest: [form] } : reading;
  };
}

function threadOf(previous: PreviousTurn = { params: {} }): Thread {
  const { form, rows, offered, earlier = [], text = '', name, topics, isOrder = false, places = [], params } = previous;
  const zones = [params.zones ?? params.zone].flat().filter((zone) => typeof zone === 'string');
  // A form's scope can be a host, which says more than its zone. It is stale once another zone has been named.
  const isCurrent =
    places.length > 0 && (zones.length === 0 || places.every((place) => zones.some((zone) => place.endsWith(zone))));
  const scope = (isOrder || name !== undefined ? undefined : hostIn(text, zones)) ?? (isCurrent ? places : zones);
  const isOpaque = !form && (isOrder || name !== undefined || topics !== undefined);
  const hasHiddenLimits = isOpaque && (earlier.length > 0 || (!isOrder && findTimePhrases(text).length > 0));
  return { form, rows, offered, earlier, isOpaque, hasHiddenLimits, ...(scope.length > 0 && { scope }) };
}

/** A question about one host is still about it when nothing read it, or when its form has no scope. */
function hostIn(text: string, zones: string[]): string[] | undefined {
  const literals = findLiterals(text).flatMap((found) => found.literals);
  const [host, ...others] = new Set(literals.flatMap(({ shape, value }) => (shape === 'host' ? value : [])));
  return others.length === 0 && zones.some((zone) => host?.endsWith(`.${zone}`)) ? [host ?? ''] : undefined;
}
