// Guesses from the name of a field what its value means, since a program's result comes with no schema.
/**
 * Turns `edgeResponseBytes` into `edge_response_bytes`. A key such as `GetObject` or `iOS` is data, and is not changed.
 */
export function toSnakeCase(key: string): string {
  return /^[a-z]{2,}(?:[A-Z][a-z\d]+|IDs?$)+$/.test(key) ? key.replace(/[A-Z]+/g, '_$&').toLowerCase() : key;
}

const IDENTIFIERS = String.raw`(?:[opxug]?id|txid|ppid|uuid|port|code|serial|asn|sku|lsn|last_?4)s?|year|status|no|nr|number|ref|reference|key|zip|version|build|revision|seq|sequence|offset|xmin|xmax|yyyymm(?:dd)?|ymd`;
/** Nouns that name an identifier when they are used as a key, such as `order`. The plural, `orders`, names a count. */
const THINGS = String.raw`order|invoice|ticket|issue|pr|job|process|blocker|blocked_by|customer|account|member|room`;
const IDENTIFIER = new RegExp(
  String.raw`(?:^|[_\s.])(?:${IDENTIFIERS})$|^(?:${THINGS})(?:_?num)?$|(?:연도|포트|코드|번호|아이디|버전|[가-힣]id)$|#$`,
  'i',
);
const PER_THING = /(?:^|[_\s])(?:per|by|total|avg|sum|distinct|unique)[_\s](?!$)/i;

/**
 * Whether a number under this key is an identifier and not a quantity. People copy and paste identifiers, so they are
 * shown without thousands separators.
 */
export function namesIdentifier(key: string): boolean {
  const words = toSnakeCase(key);
  return IDENTIFIER.test(words) && !PER_THING.test(words);
}
