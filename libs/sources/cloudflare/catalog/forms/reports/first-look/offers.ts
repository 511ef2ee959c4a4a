// The mitigations that a first look offers. Only a surge that is still going on gets any: a firewall cannot mend an
// origin. A click makes a card, whose impact shows who else would be met.
import { clip, type Language, type Phrase } from '#libs/base';
import type { Offer } from '#libs/messages';
import type { Examination, SymptomFinding } from '#libs/sources/kit';
import { defined } from '../../../actions/definition.ts';
import { blockVisitors, limitRate, type BlockArgs } from '../../../actions/firewall.ts';
import { PathPattern } from '../../../actions/place.ts';
import { underAttack } from '../../../actions/zone-modes.ts';
import type { Zone } from '../../../api.ts';
import { sayBlock, sayRateLimit } from '../../../actions/firewall-titles.ts';
import { readableName } from '../../../kit/wording.ts';
import { HostName, isWithin } from '../../../names.ts';

const MAX_ZONES = 2;
const MAX_LABEL_CHARS = 74;
/** Narrowest first. */
const VISITORS = ['ip', 'userAgent', 'asn', 'country'] as const;
/** A slice that usually has more of the zone's requests than this holds real visitors, who can pass a challenge. */
const REGULARS = 0.01;
/** Every plan can count over 10 seconds, and a person seldom asks for one path this often. */
const RATE = { requests: 20, perSeconds: 10 };

type Mitigation = Pick<Offer, 'action' | 'recipe'> & { title: Phrase };

export function mitigationOffers({ findings, states }: Examination, zones: Zone[], language: Language): Offer[] {
  // A flood that the firewall partly stops is found as blocks. Blocks with no surge may be a rule's own mistake.
  const isSurging = (zone: string): boolean =>
    states.some(({ member, symptom, state }) => member === zone && symptom === 'surge' && state === 'abnormal');
  const isFlood = ({ symptom, member, end }: SymptomFinding): boolean =>
    end === null && (symptom === 'surge' || (symptom === 'blocks' && isSurging(member)));
  const surges = [...Map.groupBy(findings.filter(isFlood), ({ member }) => member).values()]
    .flatMap((ofZone) => ofZone.slice(0, 1))
    .slice(0, MAX_ZONES);
  return surges.flatMap((surge) => {
    const zone = zones.find(({ name }) => name === surge.member);
    return (zone ? mitigations(surge, zone) : []).map(({ title, ...offer }) => ({
      ...offer,
      label: clip(title[language], MAX_LABEL_CHARS),
      text: title[language],
    }));
  });
}

function mitigations({ symptom, where, within, usual }: SymptomFinding, zone: Zone): Mitigation[] {
  // Whoever sends the flood chooses its host and path, so they are used only if they are plain.
  const host = HostName.safeParse(where.host).data;
  const hosts = host && host !== zone.name && isWithin(host, zone.name) ? [host] : undefined;
  const path = /\*|\/$/.test(where.path ?? '') ? undefined : PathPattern.safeParse(where.path).data;
  const isRegular = symptom === 'surge' && (within?.usual ?? 0) > REGULARS * usual;

  const blocks = VISITORS.flatMap((by) => {
    const mode = isRegular || by === 'country' ? 'challenge' : 'block';
    const given = defined({ zoneId: zone.id, mode, by, value: where[by], hosts, path });
    const args = blockVisitors.args.safeParse(given).data;
    return args ? blocking(zone, args) : [];
  });
  const found = [...blocks, ...(path ? [limiting(zone, zone.plan === 'free' ? undefined : hosts, path)] : [])];
  return found.length > 0 ? found : [challengingAll(zone)];
}

function blocking({ name }: Zone, args: BlockArgs): Mitigation {
  const { mode, by, value, hosts = [name], path } = args;
  return {
    title: sayBlock(name, args),
    action: blockVisitors.name,
    recipe: { name: 'waf.block', params: defined({ mode, by, values: [value], scope: hosts, path }) },
  };
}

function limiting({ id, name }: Zone, hosts: string[] | undefined, path: string): Mitigation {
  return {
    title: sayRateLimit(name, { zoneId: id, mode: 'block', hosts, path, ...RATE }),
    action: limitRate.name,
    recipe: { name: 'waf.rateLimit', params: { scope: hosts ?? [name], path, ...RATE } },
  };
}

function challengingAll({ name }: Zone): Mitigation {
  const zone = readableName(name);
  return {
    title: { en: `Turn on Under Attack mode on ${zone}`, ko: `${zone} 언더어택 모드 켜기` },
    action: underAttack.name,
    recipe: { name: 'zone.underAttack', params: { scope: [name], on: true } },
  };
}
