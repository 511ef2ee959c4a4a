import { domainToUnicode } from 'node:url';
import { distance } from 'fastest-levenshtein';
import { getDomain } from 'tldts';
import { clip, OpsError } from '#libs/base';
import type { Zone } from '../../catalog/api.ts';
import { NO_ZONES } from '../../catalog/caveats.ts';
import { parseHost } from '../../catalog/names.ts';

const SUGGESTIONS = 3;

/** The names that a zone holding this host could have, longest first. */
export function zoneCandidates(host: string): string[] {
  const labels = host.split('.');
  const shortest = getDomain(host, { validateHostname: false })?.split('.').length ?? Infinity;
  return labels
    .map((_, start) => labels.slice(start))
    .flatMap((name) => (name.length < shortest ? [] : name.join('.')));
}

export function unknownZone(asked: string, zones: Zone[]): OpsError {
  const names = zones.map(({ name }) => domainToUnicode(name));
  const host = domainToUnicode(parseHost(asked)) || clip(asked.trim(), 80);
  const nearest = nearestNames(host, names).join(', ');
  const next =
    names.length === 0
      ? NO_ZONES
      : nearest
        ? { en: `Did you mean ${nearest}?`, ko: `다음 중 하나인가요? ${nearest}` }
        : {
            en: 'Which zone do you mean? "list zones" shows them all.',
            ko: '어느 존인가요? "존 목록"으로 확인할 수 있습니다.',
          };
  return new OpsError(
    { en: `No zone matches "${host}". ${next.en}`, ko: `"${host}"에 해당하는 존이 없습니다. ${next.ko}` },
    { code: 'zone_unknown', failure: 'clarify' },
  );
}

function nearestNames(host: string, names: string[]): string[] {
  const spellings = [host, getDomain(host) ?? host];
  const gap = (name: string): number =>
    Math.min(...spellings.map((spelling) => distance(spelling, name)), host && name.includes(host) ? 2 : Infinity);
  return [...new Set(names)]
    .map((name) => ({ name, gap: gap(name) }))
    .filter((near) => near.gap <= near.name.length / 2)
    .sort((a, b) => a.gap - b.gap || a.name.length - b.name.length)
    .slice(0, SUGGESTIONS)
    .map(({ name }) => name);
}
