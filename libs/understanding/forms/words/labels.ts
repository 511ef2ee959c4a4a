// People describe a thing before they give it exactly: "the pentest vendor's IP 192.0.2.99", "헬스체크(/healthz)" (the
// health check). The literal says all that the description does, so words that nothing declares are passed over there.
import { describingWords } from './descriptions.ts';
import type { Match } from './matches.ts';
import type { Lifted } from './tidy.ts';
import type { Span, Stretch, Token } from './tokens.ts';

/** A label costs more than any declared words and less than one unknown word, so it is the last resort. */
const LABEL_COST = 20;

/** Each word of a label begins a stretch of its own, so that a word which does mean something is still read. */
export function findLabels(lifted: Lifted, tokens: Token[], matches: Match[], values: Stretch[]): Stretch[] {
  const spanOf = (start: number, end: number): Span => ({
    from: tokens.findIndex((token) => token.start >= start),
    to: tokens.findLastIndex((token) => token.start < end) + 1,
  });
  const isDeclared = ({ from, to }: Span): boolean =>
    matches.some(
      (match) =>
        match.from === from &&
        match.to === to &&
        match.entries.some(({ sense }) => !['filler', 'followUp'].includes(sense.kind)),
    );
  const hasValue = ({ from, to }: Span): boolean => values.some((value) => value.from < to && from < value.to);
  return describingWords(lifted)
    .filter(({ start, end, isDefined = false }) => isDefined || !isDeclared(spanOf(start, end)))
    .map(({ start, reach }): Stretch => ({ ...spanOf(start, reach), senses: [{ kind: 'filler' }], cost: LABEL_COST }))
    .filter((label) => !hasValue(label));
}
