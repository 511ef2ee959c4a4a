import { formatInstant } from '#libs/base';
import type { Call, Request } from '#libs/messages';
import { catalogs } from '#libs/sources';

/**
 * What someone needs in order to check an answer about the team's application, written by the host from the
 * gate's own record. Empty for Cloudflare alone, whose line of evidence says it all.
 */
export function basisLines(calls: Call[], { id, asOf, timezone, language }: Request): string[] {
  const made = Map.groupBy(
    calls.filter(({ outcome }) => outcome === 'ok'),
    ({ source }) => source,
  );
  const sources = catalogs.filter(({ name }) => made.has(name));
  if (sources.every(({ grantedByDefault }) => grantedByDefault)) return [];

  const titles = sources.map(({ title }) => title).join(', ');
  const moment = `${formatInstant(asOf, timezone)} (${timezone})`;
  const lead = {
    en: `Basis: ${titles} · as of ${moment} · request ${id}`,
    ko: `조회 기준: ${titles} · ${moment} 기준 · 요청 ${id}`,
  };
  const cited = sources.flatMap(({ name, cite }) => cite?.((made.get(name) ?? []).map(({ summary }) => summary)) ?? []);
  return [lead, ...cited].map((line) => line[language]);
}
