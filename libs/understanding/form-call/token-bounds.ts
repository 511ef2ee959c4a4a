// Bounds the tokens of a text without a tokenizer, since each model has its own.

/** A word, a short number, or a pair of signs. Tokenizers cut English and JSON in about these places. */
const PIECE = /[A-Z]?[a-z]{1,10}|[A-Z]{1,3}|\d{1,3}|[^\w\s]{1,2}|[_\n]/g;
/** Rare words take more than one token. A test holds every subject's description to this margin. */
const MARGIN = 1.12;

/** No token is shorter than a byte, which is all that can be said of what an asker wrote. */
export function tokensOfAnyText(text: string): number {
  return Buffer.byteLength(text);
}

/** For instructions and descriptions, which are English apart from a few quoted words. */
export function tokensOfOwnText(text: string): number {
  const korean = text.match(/[가-힣]/g)?.join('') ?? '';
  return Math.ceil((text.match(PIECE)?.length ?? 0) * MARGIN) + tokensOfAnyText(korean);
}

/** Takes the middle out of a text that is too long as JSON. A request stands before or after what is pasted with it. */
export function cutToFit(text: string, maxTokens: number): string {
  let kept = text;
  let side = Math.floor(Math.min(text.length, maxTokens) / 2);
  while (side > 0 && tokensOfAnyText(JSON.stringify(kept)) > maxTokens) {
    kept = `${text.slice(0, side)} … ${text.slice(-side)}`.toWellFormed();
    side = Math.floor(side * 0.9);
  }
  return kept;
}
