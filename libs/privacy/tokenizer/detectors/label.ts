/** The greatest length of a label (the key or phrase before a value), including the spaces that align the value. */
export const MAX_LABEL_CHARACTERS = 240;

const WORD_END = String.raw`(?:number|num|no|s)?(?-i:(?![a-z]))`;
const REST_OF_KEY = String.raw`[\p{L}\d_.-]*`;
/**
 * The further words that a label may have. Before a colon or an equals sign, a few words of any kind count. In prose,
 * only words such as "number" and "is" count.
 */
const MORE_WORDS = String.raw`(?:(?: [\p{L}()]+){1,6}(?=["'*\s]*[:=])|(?: (?:numbers?|num|no\.?|is|was|번호[은는가]?)){0,3})`;
const GAP = String.raw`["'*:=#>|[\s]*`;
/** Matches the end of a key such as `phone_verified_at` or `cardId`, which describes a number but does not hold it. */
const ABOUT_IT =
  /(?:[_. -]|(?-i:(?=[A-Z])))(?:at|on|ts|time|timestamp|date|ms|seconds|id|count|total|bytes|size|memory)$/i;

/** Tests whether one of `words` is in the label of a match: the key or phrase right before it, or its key in JSON. */
export function labelledAs(words: RegExp): (match: { index: number; input: string }, key: string) => boolean {
  const pattern = new RegExp(`(?:${words.source})${WORD_END}(${REST_OF_KEY}${MORE_WORDS})${GAP}$`, 'iu');
  return ({ index, input }, key) => {
    const before = index === 0 ? `${key}:` : input.slice(Math.max(0, index - MAX_LABEL_CHARACTERS), index);
    const rest = pattern.exec(before)?.[1];
    return rest !== undefined && !ABOUT_IT.test(rest);
  };
}
