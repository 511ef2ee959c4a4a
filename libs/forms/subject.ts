// How a source declares what can be asked of it. One declaration gives a part its words in both languages, and so its
// label, its validation, its line in a model's prompt and its place in help.
import type { Language, Phrase } from '#libs/base';
import type { Condition, Form, Operator, Row } from '#libs/messages';

/**
 * The ways in which people say something, separated by commas. The first is the label that answers use, so it is plain
 * text that means only this part.
 *
 * - Case, spaces and hyphens do not count, and an English plural is understood.
 * - `(a|b|)` is a choice.
 * - `~` after a verb's stem stands for its forms: `serve~` is also served and serving, and `들어오~` is also 들어온.
 * - `^` before a phrase makes its case count, as in `^US`.
 * - Korean particles and endings are understood, and so are the words of `libs/understanding/forms/grammar`.
 *
 * Both lists are tried on every message, because people mix the languages.
 */
export type Words = Phrase;

/**
 * The values that are recognized by their shape. A `name` is quoted, or has a hyphen or an underscore in it.
 * A `product` is a program with its version, as in `ShopApp/3.1`.
 */
export type LiteralKind =
  | 'host'
  | 'ip'
  | 'path'
  | 'extension'
  | 'email'
  | 'pair'
  | 'asn'
  | 'status'
  | 'id'
  | 'ray'
  | 'product'
  | 'name';

/** A percent is 0 to 100. */
export type Unit = 'count' | 'bytes' | 'percent' | 'ms' | 'seconds';

/** A dimension of a dataset, or a field of a resource. */
export interface Field extends Words {
  /** Defaults to `text`. The values of a `flag` are `on` and `off`. The conditions on a `time` use `within`. */
  type?: 'text' | 'number' | 'flag' | 'time';
  unit?: Unit;
  /** The values that have names, keyed as a form holds them. Unless the field is `open`, it has no others. */
  values?: Record<string, Words>;
  open?: true;
  /** Set when the values are everyday words, such as "high". They then count only if the field is named too. */
  valuesNeedName?: true;
  /** The field that this one tells in more detail. After a question about that one, a bare value is this one's. */
  refines?: string;
  /** The literals that mean this field even when it is not named, as an address means the client's address. */
  literals?: LiteralKind[];
  /** How a value is matched unless the asker says how. Defaults to `is`. */
  match?: Operator;
  /** Verbs that tie a value to this field, as in "records pointing at 192.0.2.1". */
  verbs?: Words;
  /** Set on the field for the site that events came from. Of two hosts, the one after "from" is its value. */
  isOrigin?: true;
  /** Words that ask for this field only if the question groups by nothing else, as "who" asks for addresses. */
  loosely?: Words;
  /** The field that tells this one's members apart. "Top bots" groups by it, and not by the subject's `key`. */
  ranks?: string;
  /** Set on a time that lies ahead, such as an expiry. "In 30 days" and "March" then look forward. */
  ahead?: true;
  /** Set on a value that changes by itself as time passes, such as the days left. A watch sees no change in it. */
  drifts?: true;
}

/** A figure that is computed over a dataset's events. */
export interface Measure extends Words {
  unit: Unit;
  /** Whether the figures of groups add up to the total. Only such a measure has shares. */
  adds?: boolean;
  /** For a rate, the dimension whose values it compares. A follow-up that asks for the rate drops a filter on it. */
  splits?: string;
  /** For a rate, the events whose share it is. */
  rateOf?: Condition;
  /** Set on a figure such as a cache hit ratio, whose worst value is its lowest. */
  higherIsBetter?: true;
  /** Set on a count of people, whose words are also a plain noun: "TTFB for visitors in India". */
  countsPeople?: true;
  /** For a percentile, its rank and the name of what it is taken of. An average of the same has that name as its own. */
  percentile?: { rank: number; of: string };
}

/** Words that stand for several parts at once, as "uncached" stands for four cache statuses. */
export interface Shorthand extends Words {
  means: Omit<Form, 'of'>;
}

/** Words that mean something only after certain questions, as "median" does after one about a time. */
export interface FollowUp extends Words {
  /** Undefined means that the words say nothing after this form, which may be of any subject. */
  means(last: Form): Omit<Form, 'of'> | undefined;
}

interface Parts extends Words {
  /** A form's `of`. It is unique among all sources. */
  name: string;
  /** The knowledge sheets that a model needs for questions about this subject. */
  topics: string[];
  fields: Record<string, Field>;
  /** Further ways to name the subject, each of which also narrows it: "cache rules". */
  names?: Shorthand[];
  /** Shorthands that count only when something else has shown that the question is about this subject. */
  phrases?: Shorthand[];
  followUps?: FollowUp[];
  /**
   * The conditions under which this subject is about the things of another's answer, as firewall events can be about
   * the rules that were just listed. `rows` are that answer's, if all of them are known.
   */
  sameThings?(last: Form, rows: Row[]): Condition[] | undefined;
  /** Words that add nothing to a question about this subject, as "served" adds nothing to one about traffic. */
  filler?: Words;
  /** Words that could pass for this subject's, but ask what it cannot tell: "my" changes, or what is "in" a bucket. */
  unanswered?: Words;
  /** Whether a field or a measure is enough to show that a question is about this subject. The first such one wins. */
  implied?: true;
  /**
   * The field that holds the members of a form's `scope`, such as `zone`. A subject without one takes no scope.
   * `self` means that the subject lists those members themselves.
   */
  scope?: string;
  /** The field that tells the things or events apart. "Top 404s" groups by it, and a bare name is a value of it. */
  key?: string;
  /** The kinds of thing that `key` names, such as `bucket`. A conversation keeps such a name from subject to subject. */
  keyNames?: string[];
  /** The field that "containing X" looks in when no field is named. Defaults to `key`. */
  text?: string;
  /** Whether a name and a measure are enough to show this subject, as in "image-resizer requests". */
  takesBareNames?: true;
  /** The endings that show a bare name to be one of this subject's, as "_ips" shows a list. */
  nameEndings?: string[];
  /** Questions that show what can be combined. Help lists them, and a test checks that the rules read each. */
  examples: Phrase[];
}

/** Events over time, which are measured. The first measure is the usual one. */
export interface Dataset extends Parts {
  kind: 'dataset';
  measures: Record<string, Measure>;
  /** The measures of a form that names none. Defaults to the first. */
  usual?: string[];
  /** The dimensions that are offered as buttons under an answer, most useful first. */
  drillDowns?: string[];
}

/** Things, which are listed. */
export interface Resource extends Parts {
  kind: 'resource';
  /** The `time` field that a form's `window` selects by. Without it, the resource takes no window. */
  time?: string;
  /** The fields that tell apart the things which share a `key`, as the records of one name do. */
  tellsApart?: string[];
  /** Set on a list that holds only a sample of its things. The rules never count it. */
  isSampled?: true;
  /** Set on the things that make a host exist. "Is it set up?" then asks for them. */
  holdsHosts?: true;
  /** The fields that are offered as buttons under an answer, to count by. */
  drillDowns?: string[];
}

/**
 * A fixed analysis, such as a first look at an incident. Its fields are its parts, and a form's `show` says which are
 * asked about. Beside that, it takes only a scope and a window.
 */
export interface Report extends Parts {
  kind: 'report';
  takesWindow?: true;
  /** For a report that can explain another answer: the parts that bear on that answer's form, if any do. */
  partsFor?(earlier: Form): string[] | undefined;
  /** Whether the report is meant when another subject reads the same words, given the period that the words name. */
  winsTie?(period: string | undefined): boolean;
  /** For a report that lists findings: those in its `data`, so that a watch can tell which are new. */
  inventory?: (data: unknown) => Inventory;
}

/** What one read found, in a shape that can be compared with another read. */
export interface Inventory {
  things: InventoryThing[];
  /** The parts, such as zones, that could not be read. */
  unread: string[];
}

export interface InventoryThing {
  /** What makes it the same thing in another read. Several things may share a key. */
  key: string;
  /** The parts that must be read to see it. */
  parts: string[];
  /** The values that are compared, by field. One that could not be read is left out. */
  values: Record<string, unknown>;
  /** What to call it, in the language of the read. */
  name: string;
}

export type Subject = Dataset | Resource | Report;

export function takesWindow(subject: Subject): boolean {
  if (subject.kind === 'report') return subject.takesWindow === true;
  return subject.kind === 'dataset' || subject.time !== undefined;
}

/** The window of a measure that names none, unless its dataset has another. */
export const USUAL_WINDOW = 'last 24 hours';

/** Returns the first of the ways to say something. */
export function label(words: Words, language: Language): string {
  return (words[language].split(',', 1)[0] ?? '').trim().replace(/^\^/, '');
}

/** Returns the label of a field's value. A value that has no name is returned as it is. */
export function valueLabel({ values = {}, type }: Field, value: string | number, language: Language): string {
  const names: Record<string, Words> = type === 'flag' ? FLAG_VALUES : values;
  return Object.hasOwn(names, value) && names[value] ? label(names[value], language) : String(value);
}

export const FLAG_VALUES = { on: { en: 'on', ko: '켜짐' }, off: { en: 'off', ko: '꺼짐' } };
