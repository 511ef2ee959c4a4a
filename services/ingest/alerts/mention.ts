// A bare mention under an alert in Slack means "look into this". The alert may be any bot's, so all there is to go by is
// its text.
import { parse } from 'tldts';
import { detectLanguage, type Language } from '#libs/base';
import { periodOf } from '#libs/forms';
import { findLiterals } from '#libs/understanding';
import type { Submission } from '../requests/intake.ts';
import { domainIn, firstLookAt, LOOK_INTO_THIS, runbookPhrases, scopesOf } from './look.ts';

const HOUR_MS = 3_600_000;
/** A first look covers the last 3 hours. For an older alert it covers an hour before it and this long after. */
const RECENT_MS = 2 * HOUR_MS;

const MAX_SCOPES = 8;

const LABELLED = /\b(host|hostname|zone|zone_name|domain)\b[\s*_`"']{0,4}[:=][\s*_`"']{0,4}([^\s*`"',;()<>|]+)/gi;
const LINK = /https?:\/\/[^\s<>|]+/gi;
/** Matches a link to the tool that sent the alert, which is often a host of the same zone. */
const TOOL_LINK = /^https?:\/\/[\w-]*(?:grafana|prometheus|alertmanager|kibana)|\/(?:graph\b|alerting\b|#\/|d\/)/i;
const ALERT_NAME = /\b[A-Z][a-z\d]+(?:[A-Z][A-Za-z\d]*)+\b/g;

interface FirstMessage {
  text: string;
  /** Slack's timestamp, in seconds. */
  ts: string;
  isByBot: boolean;
}

/** Returns nothing under a person's message that names no site, which is no alert. */
export function mentionUnderAlert(
  { text, ts, isByBot }: FirstMessage,
  usual: Language,
  now: number,
): Pick<Submission, 'input' | 'alert' | 'language' | 'readOnly'> | undefined {
  const scopes = scopesIn(text);
  if (scopes.length === 0 && !isByBot) return undefined;
  const at = Math.min(Number(ts) * 1_000, now);
  const iso = (ms: number): string => new Date(ms).toISOString();
  const then = now - at > RECENT_MS && { window: periodOf({ from: iso(at - HOUR_MS), to: iso(at + RECENT_MS) }) };
  // Most tools write in English, whoever reads them.
  const language = detectLanguage(text) === 'ko' ? 'ko' : usual;
  return {
    input: { text: LOOK_INTO_THIS[language] },
    language,
    readOnly: true,
    alert: {
      at: iso(at),
      forms: scopes.map((scope) => ({ ...firstLookAt(scope), ...then })),
      runbook: runbookPhrases(text.replace(LINK, ' ').match(ALERT_NAME) ?? []),
    },
  };
}

/** The likeliest first: labelled hosts, labelled zones, names in the text, and the hosts of its links. */
export function scopesIn(text: string): string[][] {
  const labelled = (isHost: boolean): (string | undefined)[] =>
    [...text.matchAll(LABELLED)].flatMap(([, label = '', value]) =>
      /^host/i.test(label) === isHost ? domainIn(value?.replace(/[._]+$/, '')) : [],
    );
  const named = findLiterals(text.replace(LINK, ' ').replace(/["'`“”‘’=_]/g, ' '))
    .flatMap(({ literals }) => literals)
    .flatMap(({ shape, value }) => (shape === 'host' && parse(value).isIcann ? domainIn(value) : []));
  const linked = (text.match(LINK) ?? []).filter((link) => !TOOL_LINK.test(link)).map(domainIn);
  const ranks = [labelled(true), labelled(false), named, linked];
  const scopes = ranks.flatMap((names, rank) => {
    const likelier = new Set(ranks.slice(0, rank).flat());
    return scopesOf(names.filter((name) => !likelier.has(name)));
  });
  return scopes.slice(0, MAX_SCOPES);
}
