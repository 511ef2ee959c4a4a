// What a source gives the measure reader: how each measure is computed, and a store that answers plain queries.
import type { Phrase, Window } from '#libs/base';
import type { Dataset, Field, Measure, Words } from '#libs/forms';
import type { Condition } from '#libs/messages';

/** An amount that a store can give for a group of events. */
export interface Term {
  /** The store's own name for the amount. */
  quantity: string;
  /** Counts only the events that meet these conditions. */
  where?: Condition[];
  /**
   * Without a kind, amounts add up, and no events means zero. A `level`, such as a size, adds up too, but is unknown
   * where it was not measured. A `whole`, such as a percentile, cannot be put together from parts.
   */
  kind?: 'level' | 'whole';
}

/** A measure's figure is `of`, divided by `per`, times `scale`. */
export interface ComputedMeasure extends Measure {
  of: Term;
  per?: Term;
  scale?: number;
  /** Also divides by the seconds of the window or interval. */
  perSecond?: true;
  /** Printed under an answer that uses the measure, to say what it counts. */
  note?: Phrase;
  /** For a rate, the events that may belong on either side. Their share is read too, and named `<measure>Unknown`. */
  blindSpot?: BlindSpot;
}

export interface BlindSpot extends Words {
  where: Condition[];
  /** Above this percentage of the events, the answer is incomplete and has the `warning`. */
  tolerated: number;
  warning: Phrase;
}

export interface MeasuredField extends Field {
  /** Printed under an answer that uses the field, to say what it can and cannot tell. */
  note?: Phrase;
  /** Shows a group's key, where the value's label is not enough. */
  say?(key: string): Phrase;
}

export interface MeasuredDataset extends Dataset {
  fields: Record<string, MeasuredField>;
  measures: Record<string, ComputedMeasure>;
  /** The window of a form that names none. Defaults to the last 24 hours. */
  usualWindow?(show: string[], isOverTime: boolean): string;
}

export interface Query {
  window: Window;
  where: Condition[];
  by: string[];
  /** Groups by time as well: the start of each interval, then the end of the last, in epoch milliseconds. */
  boundaries?: number[] | undefined;
  /** A list that has to be cut keeps the rows that have the most of the first quantity. */
  quantities: string[];
  /** Whether a quantity is a `whole`. The store should then give one row for each group, if it can. */
  whole: boolean;
  /** Set when only this many of the highest rows are needed. */
  top?: number | undefined;
}

export interface Row {
  /** The values of the query's `by`, as a form's conditions would hold them. Empty where the events have none. */
  keys: string[];
  /** Any instant in the row's interval. */
  at?: number | undefined;
  /** In the order of the query's `quantities`. */
  amounts: number[];
}

/** A part of a query's result, such as one zone's. The reader merges the pages. */
export interface Page {
  /** The member of the scope that the rows belong to. */
  member?: string;
  rows: Row[];
  /**
   * Set if rows are missing. After a cut of the `tail`, the groups that are present are complete, and no missing one has
   * more than the last. After a cut `anywhere`, any figure may be too low.
   */
  cut?: 'tail' | 'anywhere' | undefined;
}

export interface Store {
  /** Returns the pages of each query. The queries come together so that the store can send them together. */
  read(queries: Query[]): Promise<Page[][]>;
  /** The members of the scope, such as zones, that the first `read` covered. */
  members?(): string[];
  /** Returns the nearest window that the store can read, if it keeps only whole hours or days. */
  fit?(window: Window): Window;
  /** The time zone of the store's days, if it cannot follow the asker's. */
  timezone?: string;
  /** The shortest interval that the store has. Defaults to a minute. */
  finestMinutes?: number;
}
