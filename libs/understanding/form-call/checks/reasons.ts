// The model quotes the greetings and reasons that it passed over. It could hide a condition that way, so a quote counts
// only if it is a clause of its own, in other words than the subject's, that neither excludes nor limits.
import { senseOf } from '../../forms/grammar/sense.ts';
import { isInventory } from '../../forms/subjects/traits.ts';
import { is, says, type Mention, type Said } from '../message/mentions.ts';

const MIN_SENTENCE_WORDS = 3;
const PAUSE = String.raw`[.,?!;:()\n~—-]`;
/** What stands between clauses: a sign, a word that opens a reason, or the ending of a Korean verb. */
const BEFORE = new RegExp(String.raw`(?:^|${PAUSE}|[요좀줘까다데서] )\s*$`);
const AFTER = new RegExp(String.raw`^\s*(?:$|${PAUSE}(?!\w)|(?:so|but)\b)`);
const OPENS = /^(?:because|so |for (?:an?|the|my|our) |before (?:i|we) |hi\b|hey\b|please|thanks)/i;
const CLOSES = new RegExp(`(?:${PAUSE}|[요다데서고라중]|용으?로)$`);
const RELATES_IN_TIME = /\b(?:since|after|during|until|before(?! (?:i|we) ))\b|이후|전에|부터|동안/i;
const LIMITS =
  /\b(?:only|just the|except|without|exclud\w+|ignor\w+|skip|leave out|other than|apart from|unless|but not|care about|interested)\b|^(?:and |but )?(?:not|no|from|with|by|per|in|on|via|that|which|where|those (?:that|with|from)|(?:the )?ones)\b|[가-힣\w]만(?![가-힣])|빼|제외|말고/i;

/** Returns the message without the reasons that count. `read` gives what a text says about the form's subject. */
export function withoutReasons(
  text: string,
  reasons: string[],
  read: (text: string) => Said,
): { asked: string; passed: Said[] } {
  const passed: Said[] = [];
  let asked = text;
  for (const reason of reasons.map((quote) => quote.trim())) {
    const at = asked.indexOf(reason);
    if (at < 0 || LIMITS.test(reason)) continue;
    const [before, after] = [asked.slice(0, at), asked.slice(at + reason.length)];
    const isClause = (BEFORE.test(before) || OPENS.test(reason)) && (AFTER.test(after) || CLOSES.test(reason));
    const said = read(reason);
    // "Since the deploy" gives a period that no form can hold, unless the message tells when that was.
    const hidesPeriod = !isInventory(said.subject) && RELATES_IN_TIME.test(reason) && !says(read(text), 'time');
    if (!isClause || couldBeAsked(said) || hidesPeriod) continue;
    passed.push(said);
    asked = `${before} ${after}`;
  }
  return { asked, passed };
}

/** "Korean users" and "country breakdown" are parts of a question, and "sorry if that is basic" is not. */
function couldBeAsked({ mentions, unknown, text }: Said): boolean {
  const isSentence = text.split(' ').length >= MIN_SENTENCE_WORDS || /니다\W*$/.test(text);
  if (mentions.some((mention) => is(mention, 'value', 'phrase'))) return !isSentence || unknown.length === 0;
  return mentions.some((mention) => is(mention, 'field', 'measure')) && !isSentence && unknown.length === 0;
}

/**
 * Keeps what a form must hold even of a reason: its literals, a dataset's named values such as a country, and its period
 * if the question has none. A status code or a period only explains a question about a subject that has no such thing.
 */
export function factsOf(reason: Said, asked: Said): Mention[] {
  const { subject } = reason;
  const hasStatus = Object.values(subject.fields).some(({ literals }) => literals?.includes('status'));
  const isPeriod = (mention: Mention): boolean => (senseOf(mention, 'time')?.phrase.kind ?? 'grain') !== 'grain';
  const needsPeriod = !isInventory(subject) && !asked.mentions.some(isPeriod);
  const facts = reason.mentions.filter((mention) => {
    const shape = senseOf(mention, 'literal')?.shape;
    if (shape) return shape !== 'status' || hasStatus;
    return (
      (needsPeriod && isPeriod(mention)) ||
      (subject.kind === 'dataset' && is(mention, 'value') && !is(mention, 'filler'))
    );
  });
  // "Cannot reach example.com" does not exclude it.
  return facts.map((fact) => ({ ...fact, polarity: 'wanted' }));
}
