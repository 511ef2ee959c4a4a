// Tells from a key, such as `customer_name` or `배송지`, that its value is a person's name or address.
import { stripVTControlCharacters } from 'node:util';
import { isRecord, parseJson } from '#libs/base';

export type PersonKind = 'NAME' | 'ADDRESS';

/** A person's name or address, and the keys that lead to it. */
interface PersonValue {
  kind: PersonKind;
  value: string;
  path: string[];
}

const oneOf = (words: string): string => `(?:${words.trim().replaceAll(/\s+/g, '|')})`;
const endsIn = (pattern: string): RegExp => new RegExp(`(?:^|_)${pattern}$`);

/** A `name` under one of these keys is a person's name. */
const PERSON = `${oneOf(`
  customer user member person people employee staff patient student contact recipient receiver sender buyer purchaser
  payer payee beneficiary guest passenger subscriber applicant holder owner author profile billing shipping delivery
  bill_to ship_to addresses address 고객 회원 사용자`)}s?(?:_(?:info|details?|data|정보))?`;

/** An optional key suffix, as in `name_kana`. One name may be stored in several scripts or languages. */
const SCRIPT = '(?:_(?:en|ko|kr|ja|kana|kanji|hanja|latin|local|native))?';

const OWN_NAME = endsIn(
  oneOf(`
    (?:full|first|last|middle|given|family|sur|fore|maiden|real|legal|birth)_?(?:name|nm) [fl]name name_on_(?:card|account)
    (?:card|account|policy)_?holder(?:_?name)? (?:customer|contact|recipient|employee|patient)name (?:cust|mbr|emp)_(?:name|nm)
    emergency_contact next_of_kin 성명 실명 성함 (?:고객|회원|환자|담당자|사용자)_?(?:명|이름)
    (?:주문자|구매자|수령인|수령자|수취인|입금자|예금주|예약자|보호자|(?:받는|보내는)_?(?:사람|분))(?:_?(?:명|이름))?
    (?:고객|회원|주문자|구매자|수령인|수취인|입금자|예금주|담당자|사용자)성명`) + SCRIPT,
);
const NAME = `(?:display_?)?(?:name|nm|이름)(?:_(?:first|last|full|given|family))?${SCRIPT}`;
// A key such as `customer_name` holds a person's name. `user_name` (LOGIN) is an exception, because it is what someone
// signs in with, and operators need to read it.
const PERSONS_NAME = endsIn(`${PERSON}(?:_\\d+)?_${NAME}`);
const LOGIN = endsIn('user_name');
const RECIPIENT = endsIn('(?:billing|shipping|delivery|address)_(?:recipient|receiver)');

const STREET = endsIn(
  oneOf(`
    street(?:_?(?:address|name|line))?_?\\d? (?:address|addr|billing|shipping)_?lines?_?\\d? (?:address|addr)_?\\d
    (?:address|addr)_detail (?:home|postal|mailing|billing|shipping|delivery|residential|road|jibun|detail|full|formatted)_?(?:address|addr)
    배송지(?:_?주소)? (?:도로명|지번|상세|배송|자택|집)_?주소`),
);
/**
 * Keys that may hold either a street address or the address of a server, a wallet or a mailbox. Only a street address
 * has spaces between words.
 */
const ANY_ADDRESS = endsIn('(?:address|addr|주소|(?:ship|bill|deliver)_to)');
const NETWORK_ADDRESS = endsIn('(?:ip|ipv[46]|mac|e?mail|remote|listen|bind|server|wallet)_(?:address|addr)');
const SEVERAL_WORDS = /[\p{L}\d,.] +[\p{L}\d]/u;

/** Values that name no person: a placeholder, or something with a slash such as a repository's `full_name`. */
const NOBODY = /^(?:\P{L}*|null|none|nil|n\/a|unknown|anonymous|true|false|\[\w+\])$|^\S+(?:[/@]| \/ )\S+$/iu;
const MAX_VALUE_CHARS = 500;

/** Matches parts of the keys that can hold a name or address. Most text has none, and is not searched for pairs. */
const MAY_HOLD_KEY =
  /name|nm\b|holder|street|addr|line_?\d|recipient|receiver|contact|kin|(?:ship|bill|deliver)_?to|[가-힣]/i;
/** key=value and "key": "value", as in a log line or in JSON that was cut short. */
const PAIR =
  /(?<![\p{L}\d_.-])([\p{L}_][\p{L}\d_.-]{1,80}(?:\[\w{1,40}\]){0,3})\\?["']?[ \t]?(?:=>|[:=])[ \t]?(?:\\?"((?:[^"\\\n]|\\[^"\n]){1,500})|'([^'\n]{1,500})|([^\s"',;&{}[\]()]{1,500}(?: \p{Lu}\p{Ll}{1,40}(?![\p{L}_]*[:=])){0,3}))/gu;
/** <key>value</key>, as in a payment provider's reply. */
const ELEMENT = /<(?:\w{1,40}:)?([\p{L}_][\p{L}\d_.-]{1,80})(?: [^<>]{0,200})?>([^<>]{1,500})<\//gu;

/** Converts a key to snake case: `shippingAddress.Line-1` becomes `shipping_address_line_1`. */
export function snakeCase(key: string): string {
  return key
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^\p{L}\d]+/gu, '_')
    .replace(/_$/, '')
    .toLowerCase();
}

function kindAt(path: string[]): PersonKind | 'ADDRESS_IF_WORDS' | undefined {
  const own = snakeCase(path.at(-1) ?? '');
  const withParents = path.slice(-3).map(snakeCase).join('_');
  if (OWN_NAME.test(own) || RECIPIENT.test(withParents)) return 'NAME';
  if (PERSONS_NAME.test(withParents) && !LOGIN.test(own)) return 'NAME';
  if (STREET.test(withParents)) return 'ADDRESS';
  return ANY_ADDRESS.test(own) && !NETWORK_ADDRESS.test(own) ? 'ADDRESS_IF_WORDS' : undefined;
}

/**
 * Returns the key that describes a value. In a list of attributes or a table of settings, such as `{key: 'full_name',
 * value: …}`, that key is in a neighbouring field.
 */
function effectiveKey(key: string, record: Record<string, unknown>): string {
  const label = key === 'value' ? (record.key ?? record.name ?? record.field) : undefined;
  return typeof label === 'string' && label.length <= MAX_VALUE_CHARS && kindAt([label]) ? label : key;
}

/**
 * Finds the values whose keys say that they are a person's name or address. It also looks inside strings, for nested
 * JSON and for key=value pairs.
 */
export function personValuesIn(json: unknown, path: string[] = []): PersonValue[] {
  const found: PersonValue[] = [];
  // Cache the kind of each path, because rows repeat their keys.
  const kinds = new Map<string, ReturnType<typeof kindAt>>();
  const waiting: [unknown, string[]][] = [[json, path]];

  function take(text: string, at: string[]): boolean {
    const joinedPath = at.slice(-3).join('.');
    if (!kinds.has(joinedPath)) kinds.set(joinedPath, kindAt(at));
    const kind = kinds.get(joinedPath);
    const value = text.trim();
    if (!kind || value.length > MAX_VALUE_CHARS || NOBODY.test(value)) return false;
    if (kind === 'ADDRESS_IF_WORDS' && !SEVERAL_WORDS.test(value)) return false;
    found.push({ kind: kind === 'NAME' ? kind : 'ADDRESS', value, path: at });
    return true;
  }

  function read(text: string, at: string[]): void {
    const nested = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
    if (nested !== undefined) waiting.push([nested, at]);
    else if (take(text, at)) return;
    // A string that parsed as JSON is also searched as text, to find values in their escaped form: `Jos\u00e9`.
    if (!MAY_HOLD_KEY.test(text)) return;
    const plain = stripVTControlCharacters(text);
    for (const [, key = '', ...forms] of [...plain.matchAll(PAIR), ...plain.matchAll(ELEMENT)])
      take(forms.join(''), [...(nested ? [''] : at), key]);
  }

  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [value, at] = next;
    if (typeof value === 'string') read(value, at);
    else if (Array.isArray(value)) for (const item of value) waiting.push([item, at]);
    else if (isRecord(value))
      for (const key of Object.keys(value)) waiting.push([value[key], [...at.slice(-5), effectiveKey(key, value)]]);
  }
  return found;
}
