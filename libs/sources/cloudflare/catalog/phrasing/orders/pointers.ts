// What "that IP", "the top one" and "fix them" stand for after an answer. A change takes its zone from an answer only
// here, along with a thing in that answer, and the card shows both.
import type { Condition, Form, Row } from '#libs/messages';
import { zoneOf, type Pointed, type Said, type Word } from '#libs/understanding';
import { MAX_ROWS } from '#libs/messages';
import { meaningOfField } from './vocabulary.ts';

/** The fields of events that say who sent a request, each with its concept and the noun that people call it by. */
const SENDERS: Record<string, [concept: string, noun: string]> = {
  ip: ['ip', 'address'],
  asn: ['asn', 'asnNoun'],
  country: ['country', 'countryNoun'],
  userAgent: ['agent', 'agentNoun'],
};

/** The subjects whose things opsgate cannot change, each with the concept that it is refused by. */
const UNCHANGEABLE: Record<string, string> = {
  workers: 'worker',
  deployments: 'worker',
  workerRequests: 'worker',
  lists: 'listNoun',
  buckets: 'storageOption',
  pools: 'product',
  certificates: 'product',
  tunnels: 'product',
};

const word = (concept: string, value?: string | number): Word => ({ concept, value, typed: String(value ?? '') });
const host = (name: string): Word[] => {
  const zone = zoneOf(name);
  return zone ? [{ ...word('host', name), zone }] : [];
};
const hostsOf = ({ scope }: Form): Word[] => (Array.isArray(scope) ? scope.flatMap(host) : []);
const valuesIn = ({ where = [] }: Form, field: string): Condition['values'] =>
  where.find((each) => each.field === field && each.op === 'is' && !each.not)?.values ?? [];

/** The rows that are meant. A conversation keeps only the first few, so "them" is read only if none is missing. */
function meantRows({ form, rows, picked, isPlural }: Pointed): Row[] {
  const isWhole = rows.length < MAX_ROWS || form.top === rows.length;
  return picked ?? (rows.length === 1 || (isPlural && isWhole) ? rows : []);
}

export function pointedAt(answer: Pointed, said: Said): Word[] {
  const { of } = answer.form;
  if (of === 'zones') return ofZones(answer, said);
  if (of === 'records') return ofRecords(answer, said);
  if (['traffic', 'firewall', 'firewallEvents'].includes(of)) return ofEvents(answer, said);
  return UNCHANGEABLE[of] && !said.has('host url create') ? [word(UNCHANGEABLE[of])] : [];
}

function ofEvents(answer: Pointed, said: Said): Word[] {
  const { form, rows, picked } = answer;
  const known = new Set(
    [
      ...rows.flatMap((row) => Object.values(row)),
      ...(form.where ?? []).flatMap(({ values, not }) => (not ? [] : values)),
    ].map(String),
  );
  if (said.has('redirect point')) return said.find('url path host').length === 1 ? pageOf(answer) : [];
  const named = said.find('ip asn country agent product quote path number');
  if (named.some(({ concept }) => concept !== 'number' && (concept !== 'path' || !said.has('mode'))))
    return named.some(({ value }) => known.has(String(value))) || said.has('there') ? hostsOf(form) : [];
  // After an answer about one zone, "both" may mean that zone and the one before.
  if (said.has('both') && rows.length !== 2) return [];
  const things =
    said.has('mode') && !said.has('rate limit')
      ? senders(answer, said)
      : valuesOf(answer, 'path').map((path) => word('path', path));
  const isPointing = said.has('that those both there') || picked !== undefined;
  if (said.has('underAttack developmentMode setting tag')) return isPointing ? hostsOf(form) : [];
  return things.length > 0 ? [...things, ...hostsOf(form)] : [];
}

/** The one page that the answer is about, as the start of a redirect. */
function pageOf(answer: Pointed): Word[] {
  const [paths, hosts] = [valuesOf(answer, 'path'), hostsOf(answer.form)];
  return paths.length === 1 && hosts.length === 1 ? [word('source', `${hosts[0]?.value}${paths[0]}`)] : [];
}

function valuesOf(answer: Pointed, field: string): Condition['values'] {
  const isGrouped = answer.form.by?.includes(field) ?? false;
  return isGrouped || answer.picked
    ? meantRows(answer).flatMap((row) => row[field] ?? [])
    : valuesIn(answer.form, field);
}

function senders(answer: Pointed, said: Said): Word[] {
  const { form, picked } = answer;
  const fields = Object.keys(SENDERS);
  const called = fields.filter((field) => said.has(SENDERS[field]?.[1] ?? ''));
  const grouped = fields.filter((field) => form.by?.includes(field));
  const filtered = fields.filter((field) => valuesIn(form, field).length > 0);
  const [field, ...rivals] =
    [called, picked ? grouped : [], filtered.filter((each) => each === 'ip'), [...grouped, ...filtered]].find(
      (each) => each.length > 0,
    ) ?? [];
  if (!field || rivals.length > 0) return [];
  // The 404s of a country are not all of its visitors.
  const isWhole =
    field === 'ip' ||
    called.length > 0 ||
    picked !== undefined ||
    (form.where ?? []).every((each) => each.field === field);
  return isWhole
    ? valuesOf(answer, field).map((value) => word(SENDERS[field]?.[0] ?? '', String(value).replace(/^AS(?=\d+$)/, '')))
    : [];
}

function ofZones(answer: Pointed, said: Said): Word[] {
  const { form, picked, isPlural } = answer;
  const { where = [], show = [], scope } = form;
  const [field, ...others] = new Set(
    [...show, ...where.map((each) => each.field)].filter((each) => !['plan', 'status', 'zone'].includes(each)),
  );
  const [concept = '', value] = field && others.length === 0 ? meaningOfField(field).split('=') : [];
  const setting = concept ? [word(concept, value)] : [];
  // A change of another setting is a new request, unless it points back.
  const isOther = said
    .find('setting underAttack developmentMode')
    .some((own) => own.concept !== concept || own.value !== value);
  if (isOther && concept !== 'securityLevel' && !said.has('that those both there') && !picked) return [];

  const rows = meantRows(answer).flatMap((row) => host(row.zone ?? ''));
  const isListed =
    where.length > 0 && !picked && (isPlural || said.has('fix')) && !form.top && !form.by && !form.having;
  if (isListed && !said.has('underAttack developmentMode'))
    return [
      ...setting,
      ...hostsOf(form),
      word('conditions', JSON.stringify(where)),
      ...(said.has('fix') ? remedy(where, field) : []),
    ];
  const named = Array.isArray(scope) && where.length === 0 && !picked && (scope.length === 1 || isPlural);
  const places = named ? hostsOf(form) : rows;
  return places.length > 0 || said.has('host zones') ? [...setting, ...places] : [];
}

/** "Fix" has a value only where the list's own condition gives one. */
function remedy(where: Condition[], field: string | undefined): Word[] {
  const { op, values: [value] = [], not } = where.find((each) => each.field === field) ?? {};
  if (op === 'under' && !not) return [word('number', value)];
  return op === 'is' && value === (not ? 'on' : 'off') && field !== 'sslMode' ? [word('switch', 'on')] : [];
}

function ofRecords(answer: Pointed, said: Said): Word[] {
  const { form, picked, isPlural } = answer;
  const [content, ...others] = valuesIn(form, 'content');
  const [target] = said.find('ip host', 'to target at');
  if (isPlural && target && !picked) {
    const isAll = content !== undefined && others.length === 0 && form.where?.every(({ field }) => field === 'content');
    const from = target.concept === 'ip' ? [word('ip', content)] : host(String(content));
    return isAll
      ? [
          ...from.map((each) => ({ ...each, concept: 'present' })),
          ...hostsOf(form).map((each) => ({ ...each, concept: 'place' })),
        ]
      : [];
  }
  const names = new Set((picked ?? answer.rows).map(({ name }) => name ?? ''));
  const asked = hostsOf(form).filter(({ value, zone }) => value !== zone);
  const places = names.size === 1 ? [...names].flatMap(host) : picked ? [] : asked;
  if (said.has('create')) return said.has('there') || (names.size === 0 && !said.has('name')) ? hostsOf(form) : [];
  if (
    places.length !== 1 ||
    !said.words.every(
      ({ concept }) =>
        !['mode', 'purge', 'setting', 'underAttack', 'developmentMode', 'redirect', 'limit'].includes(concept),
    )
  )
    return [];
  const [field] = form.show?.length === 1 ? form.show : [];
  const isFor = (concept: string, value: string): Word[] => (said.has(value) ? [word(concept)] : []);
  return [
    ...places,
    ...(field === 'ttl' ? isFor('ttl', 'number span automatic') : field === 'proxied' ? isFor('proxy', 'switch') : []),
  ];
}
