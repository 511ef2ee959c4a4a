// One change on Cloudflare's part of the timeline, and how an audit entry becomes one.
import type { Language, Phrase } from '#libs/base';
import type { TimelineEntry } from '#libs/sources/kit';
import { parseHost } from '../../../names.ts';
import { SOURCE } from '../../../api.ts';
import { kindOf, sidesOf } from './clues.ts';
import type { Detail, Entry } from './entry.ts';
import { sayAction, sayActor, sayDifference } from './say.ts';

export type Logged = Entry & { detail: Detail };

export interface Change extends TimelineEntry {
  /** The audit entry behind the change, or the one that opsgate's own write will get. */
  logged?: Logged;
  /** For a deployment: whether it is of a Worker or of Pages, and every zone that it serves. */
  deployed?: { product: 'worker' | 'pages'; zones: string[] };
}

const inBoth = (say: (language: Language) => string): Phrase => ({ en: say('en'), ko: say('ko') });

export function fromLog(logged: Logged & { at: string }): Change {
  const { at, zone, detail } = logged;
  const difference = inBoth((language) => sayDifference(detail, language));
  return {
    at,
    source: SOURCE,
    kind: kindOf(logged),
    actor: sayActor(logged) || null,
    summary: inBoth((language) => sayAction(logged, language)),
    target: detail.target,
    difference: difference.en ? difference : null,
    zone,
    hosts: logged.resource === 'dns_record' ? [...new Set(sidesOf(logged).flatMap(({ name }) => name ?? []))] : [],
    logged,
  };
}

/** Keeps the fields that every source's entries have. The audit entry quotes whole bodies, which must not go further. */
export function toEntry(change: Change): TimelineEntry {
  const { at, source, kind, actor, summary, target, difference, zone, hosts, rollback, request } = change;
  const entry = { at, source, kind, actor, summary, target, difference, zone, hosts };
  return { ...entry, ...(rollback && { rollback }), ...(request && { request }) };
}

/** No hosts stand for the whole zone. A record's name may be a wildcard. */
export function mayAffect({ hosts: own }: Change, hosts: string[]): boolean {
  const isOwn = (name: string, host: string): boolean =>
    name.startsWith('*.') ? host.endsWith(`.${parseHost(name)}`) : host === parseHost(name);
  return own.length === 0 || hosts.length === 0 || own.some((name) => hosts.some((host) => isOwn(name, host)));
}

/** The log also has calls that changed nothing: those that failed, views and sign-ins. */
export function changedSomething({ logged }: Change): boolean {
  return logged?.result !== 'failure' && logged?.action !== 'view' && logged?.action !== 'login';
}
