// Orders to change the SSL mode and the other settings that `zone.set` knows, on named zones or on all that fit.
import type { Condition } from '#libs/messages';
import { one, takeOne, type Order, type OrderSlot, type Said, type Word } from '#libs/understanding';
import { PLACE_NOUNS, scope } from './places.ts';
import { SETTING_OF_FIELD } from './vocabulary.ts';

const VERSIONS = [1, 1.1, 1.2, 1.3];
const is = (field: string, values: Condition['values']): Condition => ({ field, op: 'is', values });
const fieldOf = (setting: unknown): string =>
  Object.keys(SETTING_OF_FIELD).find((field) => SETTING_OF_FIELD[field] === setting) ?? '';

/** Tells the value to set from the one that picks the zones, as "flexible" does in "move all flexible zones to full". */
function values(said: Said, concept: string): { wanted?: Word | undefined; present?: Word | undefined } {
  const given = said.find(concept);
  const isBound = (word: Word): boolean => {
    const at = said.words.indexOf(word);
    return said.words[at + (said.find('below')[0]?.isKorean ? 1 : -1)]?.concept === 'below' || word.role === 'under';
  };
  const present =
    (given.length > 1 || said.has('fix') ? given.find(isBound) : undefined) ??
    (given.length === 2 ? given.find(({ role }) => role !== 'to' && role !== 'target') : undefined);
  const [wanted, ...others] = given.filter((word) => word !== present);
  const isClear = !present || isBound(present) || wanted?.role === 'to' || wanted?.role === 'target';
  return others.length === 0 && isClear ? { wanted, present } : {};
}

function where(own: (said: Said) => Condition | undefined): OrderSlot {
  return (said) => {
    const plans = said.has('zones zone') ? said.find('plan').map((word) => String(said.take(word))) : [];
    // The conditions of the list that "them" points at.
    const listed = said.find('conditions').flatMap((word) => JSON.parse(String(said.take(word))) as Condition[]);
    const conditions = [...listed, ...(plans.length > 0 ? [is('plan', plans)] : []), ...[own(said) ?? []].flat()];
    if (conditions.length > 0) said.takeAll('zones');
    return conditions.length > 0 ? conditions : undefined;
  };
}

const isMany = (said: Said): boolean => said.has('zones') || (said.has('zone') && !said.has('host'));

const tlsVersion: OrderSlot = (said) => {
  const { present, wanted = present } = values(said, 'number');
  return VERSIONS.includes(Number(wanted?.value)) ? Number(said.take(wanted)).toFixed(1) : undefined;
};

/** To raise the minimum everywhere never lowers it anywhere. */
function belowVersion(said: Said): Condition | undefined {
  const { wanted, present } = values(said, 'number');
  const isBound = said.has('below') || present?.role === 'under' || said.find('that', 'under').length > 0;
  if (present && !isBound && !isMany(said)) said.take(present);
  if (!isMany(said) || said.has('conditions') || !(isBound || present || said.has('raise fix'))) return undefined;
  said.takeAll('below');
  const version = Number(said.take(present) ?? wanted?.value);
  return { field: 'minTls', op: present && !isBound ? 'is' : 'under', values: [version] };
}

function presentMode(said: Said): Condition | undefined {
  const { present } = values(said, 'sslMode');
  const mode = said.take(present);
  return mode !== undefined && isMany(said) ? is('sslMode', [mode]) : undefined;
}

const named =
  (...settings: string[]): OrderSlot =>
  (said) => {
    const setting = said.has('setting') ? takeOne(said, said.find('setting')) : settings[0];
    return settings.includes(String(setting)) ? setting : undefined;
  };

const ALLOWED = `set change raise lower fix all whose planNoun modeNoun ${PLACE_NOUNS}`;
const base = {
  recipe: 'zone.set',
  action: 'zone:setSetting',
  borrows: 'setting|otherSetting|underAttack|developmentMode|tls host|conditions|zones',
  without: 'bare',
} as const;

const sslMode: Order = {
  ...base,
  action: 'ssl:setMode',
  needs: 'sslMode',
  allows: `${ALLOWED} tls`,
  slots: {
    setting: named('ssl'),
    value: (said) => said.take(values(said, 'sslMode').wanted),
    scope,
    where: where(presentMode),
  },
};

const minTls: Order = {
  ...base,
  needs: 'setting|tls number',
  allows: `${ALLOWED} tls`,
  borrows: `${base.borrows} number`,
  slots: { setting: named('min_tls_version'), value: tlsVersion, scope, where: where(belowVersion) },
};

const toggle: Order = {
  ...base,
  needs: 'setting switch|set|create',
  requires: ['value'],
  allows: `${ALLOWED} create`,
  borrows: `${base.borrows} switch`,
  slots: {
    setting: named('always_use_https', 'automatic_https_rewrites', 'tls_1_3', 'http3'),
    // To apply a setting is to turn it on. "Set TLS 1.3", though, may be about the minimum.
    value: (said) =>
      said.has('switch')
        ? one('switch')(said)
        : said.has('change raise lower') || said.find('setting')[0]?.value === 'tls_1_3'
          ? undefined
          : 'on',
    scope,
    where: where((said) => {
      const isLacking = isMany(said) && said.takeAll('lacking');
      return isLacking ? is(fieldOf(said.find('setting')[0]?.value), ['off']) : undefined;
    }),
  },
};

/** With no verb, the zones must be named. "Zones with HTTP/3 off" asks for a list. */
const withAndWithoutVerb = (order: Order): Order[] => [
  { ...order, without: 'asked', when: (said) => !said.has('zones tls') || said.words.some(({ isVerb }) => isVerb) },
  {
    ...order,
    needs: `${order.needs} setting host|all`,
    when: (said) => said.has('host') || said.find('zones', 'on for').length > 0,
    borrows: '',
  },
];

export const settings: Order[] = [
  ...withAndWithoutVerb(sslMode),
  {
    ...sslMode,
    needs: 'setting switch',
    slots: { ...sslMode.slots, value: (said) => (takeOne(said, said.find('switch')) === 'off' ? 'off' : undefined) },
    without: undefined,
  },
  { ...sslMode, needs: 'sslMode host', when: (said) => said.find('sslMode', 'to target').length > 0, borrows: '' },
  ...withAndWithoutVerb(minTls),
  ...withAndWithoutVerb(toggle),
];
