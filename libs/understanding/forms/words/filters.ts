// Some people type a question as a search box takes it: "zone=example.com status=503 since=20m". These keys are parts
// of the question. Any other pair, and any after a question mark, is a query string's.

const PLACES = 'zone|host|hostname|domain|site';
const PERIODS = 'since|last|window|range';
const OTHERS =
  'status|ip|path|method|country|asn|ua|colo|cache|action|type|name|proxied|ttl|actor|user|plan|rule|bucket|worker|' +
  'limit|top|by';

export const FILTER_KEY = `(?:${PLACES}|${PERIODS}|${OTHERS})=`;

/** Says such filters as words. */
export const FILTER_REWORDINGS: [loose: RegExp, plain: string][] = [
  [new RegExp(String.raw`\b(?:${PLACES})=`, 'gi'), 'for '],
  [new RegExp(String.raw`\b(?:${PERIODS})=(?=\d+[mhdw]\b)`, 'gi'), 'last '],
  [/\bproxied=true\b/gi, 'proxied'],
  [/\bproxied=false\b/gi, 'not proxied'],
  [new RegExp(String.raw`\b(since|${OTHERS})=(?!=)`, 'gi'), '$1 '],
];
