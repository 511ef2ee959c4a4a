// Finds the parts of a DNS record in an order: its name, its content, and options such as the TTL.
import { isIPv4, isIPv6 } from 'node:net';
import { takeOne, type OrderSlot, type Said, type Word } from '#libs/understanding';
import { AUTOMATIC_TTL } from '../../actions/record.ts';
import { isWithin } from '../../names.ts';
import { isZone, narrowest } from './places.ts';

/** The roles that a new value can have. */
export const NEW_VALUE = 'to target at with';
const LABEL = /^(?:\*|(?:\*\.)?\w[\w-]*(?:\.\w[\w-]*)*)$/;
/** Labels that nobody uses as ordinary words of an order. */
const USUAL_LABEL = /^(?:www|api|blog|shop|app|staging|vpn|docs|ftp|smtp|beta|static|admin|\*)$/i;
const TEXT_TYPES = ['TXT', 'CAA'];

export const typeOf = (said: Said): string | undefined => said.find('type')[0]?.value?.toString();
/** In "add NS ns1.example.net to lab.example.com" the value comes first, and only its name shows that. */
export const isNameServer = ({ value }: Word): boolean => /(?:^|\.)d?ns[\d.-]/.test(String(value));
const isWhole = ({ isUnclear, isPart }: Word): boolean => !isUnclear && !isPart;
const isAmidKorean = ({ words }: Said): boolean => words.some(({ isKorean }) => isKorean);

export function addressType(word: Word | undefined): string | undefined {
  const address = String(word?.value);
  return isIPv4(address) ? 'A' : isIPv6(address) ? 'AAAA' : undefined;
}

/** The word that is the record's new content. */
export function contentOf(said: Said): Word | undefined {
  if (TEXT_TYPES.includes(typeOf(said) ?? '')) return textOf(said);
  return said.has('ip') ? said.find('ip', `none on ${NEW_VALUE}`).at(-1) : targetOf(said);
}

/** Text without quotation marks must be a pair such as `key=value`, or be called the value. */
function textOf({ words }: Said): Word | undefined {
  const isText = ({ isQuoted, concept, role }: Word): boolean =>
    isQuoted ?? (concept === 'pair' || (concept === 'name' && role === 'target'));
  const text = words.findLast((word) => isText(word) && word.role !== 'from' && word.role !== 'former');
  return text && isWhole(text) ? text : undefined;
}

/** Of several host names, the content is the one that is pointed at, or else the last, if that cannot be the zone. */
function targetOf(said: Said): Word | undefined {
  const [marked] = said.find('host', 'target');
  const [last, ...others] = said.find('host').toReversed();
  const hasLabel = said.has('name unknown');
  if (marked ?? !last) return marked;
  if (others.length === 0 && !hasLabel) return undefined;

  // In "add blog.example.com to example.com", the last name is the zone. Only www usually points there.
  const holdsName = others.some(({ value }) => isWithin(String(value), String(last.value)));
  if (last.role === 'to' || last.role === 'at')
    return !holdsName || said.has('point change') || String(others[0]?.value).startsWith('www.') ? last : undefined;
  // In "example.com에 blog.example.com CNAME 추가" (add the CNAME blog.example.com to example.com), it is the name.
  const mayBeName =
    typeOf(said) === 'CNAME' &&
    !hasLabel &&
    others.length === 1 &&
    isWithin(String(last.value), String(others[0]?.value));
  const isPlace = ![undefined, 'with', others[0]?.role].includes(last.role) && !said.has('attach');
  const isAfterTarget = others.some((word) => word.role === 'to' && !isZone(word));
  return said.has('type') && !holdsName && !mayBeName && !isPlace && !isAfterTarget ? last : undefined;
}

/** The word that is the content which the record has now. */
export function formerOf(said: Said): Word | undefined {
  const next = contentOf(said);
  const alike = said.words.filter((word) => word !== next && word.concept === next?.concept);
  if (next?.concept === 'ip') return alike[0];
  // The first host is the record's name.
  return alike.slice(next?.concept === 'host' ? 1 : 0).find(({ role }) => role === 'from' || role === 'former');
}

/** In "add a spare A record", the word before the type is no label. Amid Korean, a Latin word stands out as one. */
function isLabel(word: Word, said: Said): boolean {
  if (!['name', 'unknown', 'quote'].includes(word.concept) || !LABEL.test(word.typed) || !isWhole(word)) return false;
  if (word.concept !== 'unknown' || USUAL_LABEL.test(word.typed)) return true;
  const before = said.words[said.words.indexOf(word) - 1];
  return (
    !word.typed.endsWith('ly') && (isAmidKorean(said) || before?.concept === 'type' || before?.concept === 'record')
  );
}

/** Whether a word beside the type, which the rules know as a noun, may be the label: "an A record dns on example.com". */
function hidesLabel(said: Said): boolean {
  const at = said.words.findIndex(({ concept }) => concept === 'type');
  const isNoun = (word: Word | undefined): boolean =>
    word !== undefined &&
    !word.isKorean &&
    !word.role &&
    /^(?:dns|ip|new|cf|cloudflare|host|origin|server|old|lb)$/i.test(word.typed);
  if (isAmidKorean(said)) return isNoun(said.words[at - 1]) && said.words[at - 1]?.typed !== 'DNS';
  return at >= 0 && isNoun(said.words[at + (said.words[at + 1]?.typed === 'record' ? 2 : 1)]);
}

/** The record's full name, from a host, a host and its zone, or a label and its zone. */
export const name: OrderSlot = (said) => {
  const values = [contentOf(said), formerOf(said)];
  const hosts = said.find('host').filter((word) => !values.includes(word));
  const [label, ...labels] = said.words.filter((word) => !values.includes(word) && isLabel(word, said));
  const [host, ...others] = narrowest(said, hosts);
  if (host === undefined || others.length + labels.length > 0 || said.has('all records')) return undefined;
  if (typeOf(said) === 'NS' && hosts.some(isNameServer)) return undefined;
  if (label && !hosts.every(isZone)) return undefined;

  const isApex = !label && hosts.every(isZone);
  // A DMARC or DKIM record is never at the apex, though people speak of it so.
  if (isApex && (hidesLabel(said) || said.find('mail').some(({ typed }) => !/spf/i.test(typed)))) return undefined;
  if (isApex) said.takeAll('apex');
  [...hosts, label].forEach(said.take);
  return label ? `${label.typed.toLowerCase()}.${host}` : host;
};

export const content: OrderSlot = (said) => {
  const [word, type] = [contentOf(said), typeOf(said)];
  if (word && TEXT_TYPES.includes(type ?? '')) return said.takeTyped(word);
  const natural = addressType(word);
  const fits =
    word?.concept === 'ip' ? natural !== undefined && natural === (type ?? natural) : type !== 'A' && type !== 'AAAA';
  return fits ? said.take(word) : undefined;
};

/** Takes the figure that follows a word such as "ttl" or stands just before it, and the old one in "from 300 to 60". */
export function figureOf(said: Said, concept: string, kinds: string): Word | undefined {
  const at = said.words.findIndex((word) => word.concept === concept);
  if (at < 0) return undefined;
  const figures = said.find(kinds, `none on ${NEW_VALUE}`);
  const next = said.words
    .slice(at + 1)
    .find((word) => figures.includes(word) || ['ttl', 'priority'].includes(word.concept));
  const figure = figures.find((word) => word === (next ?? said.words[at - 1]));
  if (figure) [said.words[at], figure, ...said.find(kinds, 'from')].forEach(said.take);
  return figure;
}

export const ttl: OrderSlot = (said) => {
  const figure = figureOf(said, 'ttl', 'number span automatic');
  return figure?.concept === 'automatic' ? AUTOMATIC_TTL : figure?.value;
};

/** "Orange cloud" turns the proxy on, but "turn off the orange cloud" turns it off. */
export const proxied: OrderSlot = (said) => {
  if (!said.has('proxy proxied')) return undefined;
  const named = takeOne(said, said.find('proxied'));
  if (named === 'off') {
    // The switch of "turn off DNS only" is left over, so that order is not read.
    [...said.find('proxy'), ...said.find('switch').filter(({ value }) => value === 'on')].forEach(said.take);
    return false;
  }
  const switched = said.takeAll('delete') ? 'off' : takeOne(said, said.find('switch'));
  const state = switched ?? named ?? (said.find('proxy', 'with').length > 0 ? 'on' : undefined);
  if (state !== undefined) said.takeAll('proxy');
  return state === undefined ? undefined : state === 'on';
};
