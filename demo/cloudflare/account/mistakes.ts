// The mistakes that a few ordinary zones have in their DNS records, for a review of the fleet to find.
import type { Line } from './records.ts';
import type { ZoneFacts } from './zones.ts';

type Mistake = (lines: Line[], zone: ZoneFacts) => Line[];

const isSpf = ([, , content]: Line): boolean => content.startsWith('"v=spf1');

const exposedOrigin: Mistake = (lines) => [
  ...lines,
  ...lines.filter(([host, type]) => host === '@' && type === 'A').map(([, , address]): Line => ['ftp', 'A', address]),
];
const danglingAlias: Mistake = (lines, { name }) => [...lines, ['promo', 'CNAME', `campaign.${name}`]];
const aliasToOtherZone: Mistake = (lines) => [...lines, ['help', 'CNAME', 'helpdesk.example.net']];
const noSpf: Mistake = (lines) => lines.filter((line) => !isSpf(line));
const secondSpf: Mistake = (lines) => [...lines, ['@', 'TXT', '"v=spf1 include:spf.mail-host.example ~all"']];
const openSpf: Mistake = (lines) => lines.map((line) => (isSpf(line) ? ['@', 'TXT', '"v=spf1 mx +all"'] : line));
const noDmarc: Mistake = (lines) => lines.filter(([host]) => host !== '_dmarc');

/** Each mistake's zones, by their index. All of them are active and receive mail. */
const MISTAKES: [Mistake, number[]][] = [
  [exposedOrigin, [62, 146, 224]],
  [danglingAlias, [65, 149]],
  [aliasToOtherZone, [227]],
  [noSpf, [71, 155, 230]],
  [secondSpf, [74, 161, 236]],
  [openSpf, [77, 164]],
  [noDmarc, [80, 167, 239]],
];

export function withMistakes(lines: Line[], zone: ZoneFacts): Line[] {
  const [mistake] = MISTAKES.find(([, indexes]) => indexes.includes(zone.index)) ?? [];
  return mistake?.(lines, zone) ?? lines;
}
