// "Can we get 192.0.2.7 blocked" is an order, though "blocked" anywhere else tells of the past.
import type { Piece } from './pieces.ts';

const VERB_OF = new Map(
  Object.entries({
    blocked: 'block',
    banned: 'ban',
    challenged: 'challenge',
    purged: 'purge',
    flushed: 'flush',
    cleared: 'clear',
    enabled: 'enable',
    disabled: 'disable',
    turned: 'turn',
    switched: 'switch',
    redirected: 'redirect',
  }),
);

const WANT = String.raw`(?:(?:can|could) (?:we|i) (?:please )?(?:get|have)|(?:i |we )?(?:need|want)|(?:id|wed|i would) like)`;
/** After a plural or a "with", the participle only describes: "I need the zones with HTTP/3 enabled". */
const DESCRIBING = String.raw`(?:with|where|to|the|all|any|every|traffic|(?!always)[a-z]+[^\Wlp]s|ips)`;
const WANTED = new RegExp(
  String.raw`(?:^|[,.!] )(?:(?:please|pls|hey|hi) )?${WANT} (?:(?!${DESCRIBING} )\S+ ){1,4}$|… (?:should|must|needs to|has to) be $`,
);
const LOOK_BACK = 10;

/** Returns the piece as its plain verb, if it is a participle that says what the asker wants done. */
export function asWanted(pieces: Piece[], at: number): Piece | undefined {
  const piece = pieces[at];
  const verb = VERB_OF.get(piece?.key ?? '');
  if (!piece || verb === undefined) return undefined;
  const before = pieces.slice(Math.max(at - LOOK_BACK, 0), at).map(({ key = '…' }) => `${key} `);
  // In "I need China blocked requests", it describes the noun after it.
  const isLast = /^(?:on|off|for|from|to|in|at|please|pls|now|asap|everywhere|\W|)$/.test(pieces[at + 1]?.key ?? '');
  return isLast && WANTED.test(before.join('')) ? { ...piece, key: verb } : undefined;
}
