// What a stretch of a message can mean. A term starts with every sense that its words have. The rules then join
// neighbouring terms into conditions and other parts of a form, and so choose among the senses.
import type { Language } from '#libs/base';
import type { FollowUp, LiteralKind, TimePhrase, Unit } from '#libs/forms';
import type { Condition, Form, Operator } from '#libs/messages';

export type Parts = Omit<Form, 'of'>;

/** The kinds of literal. A `file` is a name such as "robots.txt", in any folder. */
export type Shape = LiteralKind | 'file';

/** The words that build a question. One that ends in `After` follows what it applies to, as is usual in Korean. */
export type Marker =
  | 'and'
  | 'or'
  | 'comma'
  /** The end of a sentence, or a bracket. Words on either side are not neighbours. */
  | 'break'
  /** The dot between the parts of a form that is spelled out. No rule reaches across it. */
  | 'separator'
  | 'not'
  | 'notAfter'
  | 'none'
  | 'noneAfter'
  | 'has'
  | 'hasAfter'
  | 'whether'
  | 'named'
  | 'namedAfter'
  | 'all'
  | 'everywhere'
  | 'by'
  | 'byAfter'
  | 'breakdown'
  | 'share'
  | 'count'
  | 'distinct'
  /** "Etc." after values, which makes them examples. */
  | 'etc'
  | 'top'
  | 'first'
  | 'sorted'
  | 'sortedAfter'
  | 'versus'
  | 'versusAfter'
  | 'compare'
  | 'list'
  | 'chart'
  | 'where'
  | 'when'
  /** A word that a subject declares that it cannot answer. Nothing uses it, so the rules give up. */
  | 'unanswered'
  /** Removes a part in a follow-up, as in "drop the country filter". */
  | 'drop'
  | 'dropAfter'
  /** Widens the last question again: "other zones", "anywhere else", "not just /cart". */
  | 'other'
  | 'elsewhere'
  | 'notOnly'
  | 'notOnlyAfter'
  /** Stands for something in the last answer: "the same IP", "the latest one". */
  | 'same'
  | 'latest'
  /** "He" or "she": the one person or client of the last answer. */
  | 'person'
  /** A verb such as "looking at", whose object is what a client requests. */
  | 'seeks'
  /** "The other end" of a ranking. */
  | 'reverse'
  /** A time zone with no time beside it: "that is UTC". */
  | 'timeZone'
  /** "The day after" the last question's. */
  | 'nextDay'
  /** "Show more" rows, or drop every condition. */
  | 'more'
  | 'unfiltered'
  /** "바꿔줘" (change it), after what a follow-up is to have in place of the last part. */
  | 'switchTo'
  /** "해줘" (do it). After the name of an action or a setting, it gives an order. */
  | 'do';

/** Words that change no part of a form, but are evidence of what the message is. filler.ts lists them. */
export type Hint =
  // What the asker wants.
  | 'question' // "how", "is there"
  | 'which' // "which", "any"
  | 'look' // "show", "check"
  | 'wish' // "we need", "a"
  | 'all' // "every", "both"
  | 'sum' // "in total"
  | 'past' // "was"
  | 'now' // "current"
  | 'usual' // "normally"
  | 'left' // "remaining"
  | 'new' // 새로 (newly)
  | 'setup' // "configured", "settings"
  // How the message stands to the last one.
  | 'also' // "too" adds to it
  | 'beside' // "next to it" compares, if what it adds is a period
  | 'only' // "just" narrows it
  | 'back' // "what about" goes on from it
  | 'pronoun' // "those" stands for its answer
  | 'it' // "its" may stand for a thing in it
  | 'edit' // "my bad" can only be about it
  | 'everything' // "everything" drops its conditions
  | 'again' // "refresh" repeats it
  | 'both' // "those two" joins it with the one before
  | 'return' // "back to" goes on from an earlier one
  | 'then' // "at that time" takes its period
  | 'anew' // "another question" leaves it
  // How the next term is brought in.
  | 'is' // "are", ":"
  | 'place' // any preposition
  | 'from'
  | 'at' // 에서 (at, from), after the term before
  | 'to' // 로 (to), likewise
  | 'the'
  | 'that'
  | 'noun' // "dashboard", which describes a noun that follows it
  // A noun such as "data", which may also be a name.
  | 'vague';

/** How values were listed. "Mobile vs desktop" asks for each apart, and so does the share of "mobile and desktop". */
export type Joining = 'versus' | 'and' | 'or';

export type Direction = 'asc' | 'desc';

export type Sense =
  | { [Kind in Marker]: { kind: Kind } }[Marker]
  | { kind: 'filler'; hint?: Hint }
  | { kind: 'test' | 'testAfter'; op: Operator; not?: true }
  | { kind: 'state'; isOn: boolean }
  /** "Most" or "oldest". `of` says what is ranked, where the word itself does. */
  | { kind: 'rank'; direction: Direction; of?: 'time' | 'moment' | 'size' | 'badness'; by?: string }
  | { kind: 'growth'; direction?: Direction }
  /** A row of the last answer, counted from 1. */
  | { kind: 'row'; position: number }
  /** "Hour" or "day" as the thing asked for, as in "the busiest hour". */
  | { kind: 'timeUnit'; grain: string }
  /** "In GB" or "몇 ms" (how many ms), which asks for a figure by its unit. */
  | { kind: 'unit'; unit: Unit }
  | { kind: 'time'; phrase: TimePhrase }
  | { kind: 'literal'; shape: Shape; values: string[]; isQuoted?: boolean; joined?: Joining }
  /** `isCount` is set by a counting word, such as 개 (items). */
  | { kind: 'number'; values: number[]; unit?: Unit; isCount?: boolean }
  /** A word that nothing declares. It can only be a value, and only where its neighbours say so. */
  | { kind: 'unknown' }
  | { kind: 'subject'; means?: Parts; isPlural?: boolean }
  | { kind: 'phrase'; means: Parts }
  | { kind: 'followUp'; means: FollowUp['means'] }
  | { kind: 'measure'; name: string }
  /** "p95", or with no rank "average", apart from the measure that it is of. */
  | { kind: 'statistic'; rank?: number }
  /** `isAskedFor` is set by a word such as "status", as in "proxy status". `isWeak` is set by a field's `loosely`. */
  | { kind: 'field'; name: string; isPlural?: boolean; isAskedFor?: true; isWeak?: true }
  | { kind: 'verb'; name: string }
  | { kind: 'value'; field: string; values: string[]; joined?: Joining }
  | { kind: 'condition'; condition: Condition; joined?: Joining; namesSubject?: boolean }
  | { kind: 'parts'; parts: Parts }
  /** The fields, or other parts, that a follow-up takes out of the last form. */
  | { kind: 'removal'; names: string[] };

export type Kind = Sense['kind'];
export type SenseOf<Wanted extends Kind> = Sense & { kind: Wanted };

export interface Term {
  senses: Sense[];
  /** Its tokens as they were typed, without the spaces. */
  typed: string;
  /** The language that it starts in, which decides the order of words. A number, a sign or a literal has none. */
  language?: Language;
  /** The hints of the filler between this term and the one before it. */
  leads: Hint[];
}

export function senseOf<Wanted extends Kind>(term: Term | undefined, kind: Wanted): SenseOf<Wanted> | undefined {
  return term?.senses.find((sense): sense is SenseOf<Wanted> => sense.kind === kind);
}

/** Whether a term has a sense of any of these kinds. */
export function canBe(term: Term | undefined, ...kinds: Kind[]): boolean {
  return term?.senses.some(({ kind }) => kinds.includes(kind)) === true;
}

/** The sense of words that have been read as parts of a form. */
export function asParts(parts: Parts): Sense {
  return { kind: 'parts', parts };
}

export function hintsOf(senses: Sense[]): Hint[] {
  return senses.flatMap((sense) => (sense.kind === 'filler' && sense.hint ? [sense.hint] : []));
}

/** The kinds of sense that a subject declares, and those that the rules make of them. */
const SUBSTANTIAL = new Set<Kind>(['subject', 'phrase', 'measure', 'field', 'value', 'condition', 'parts']);

/** Whether a term may be passed over. A word that the subject declares never is, even if it is filler elsewhere. */
export function isOptional({ senses }: Term): boolean {
  return (
    senses.some(({ kind }) => kind === 'filler' || kind === 'verb') && !senses.some(({ kind }) => SUBSTANTIAL.has(kind))
  );
}

export function isDeclared(kind: Kind): boolean {
  return SUBSTANTIAL.has(kind) || kind === 'verb' || kind === 'followUp';
}

/** These hints are about the very next word: "that rule" points at a rule, and "that have rules" does not. */
const ADJACENT = new Set<Hint>(['that', 'wish', 'the', 'noun']);

/** Returns the leads of a term after one more word has been passed over before it. */
export function pastFiller(leads: Hint[], senses: Sense[]): Hint[] {
  return [...leads.filter((hint) => !ADJACENT.has(hint)), ...hintsOf(senses)];
}
