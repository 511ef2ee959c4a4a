// What a source gives the list reader: for each resource, how to fetch its things and how to read each field.
import type { Language, Phrase, Window } from '#libs/base';
import type { Field, Resource } from '#libs/forms';
import type { Form } from '#libs/messages';

/**
 * A field's value. A flag is a boolean, and a time is ISO 8601. Null means that the thing has no such value. Of several
 * values, any one may meet a condition.
 */
export type FieldValue = string | number | boolean | null | string[];

export interface ListedField<Api, Thing> extends Field {
  /**
   * Reads the field. It may call the source, and is called only when a form needs the field. If it throws, the value is
   * unknown, which is not the same as absent.
   */
  read(thing: Thing, api: Api): FieldValue | Promise<FieldValue>;
  /** Set if `read` calls the source. The field is then read last, and only from the things that are still needed. */
  calls?: true;
  /** Further cases in which the field `is` a value, as a certificate for `*.example.com` is one for `www.example.com`. */
  alsoIs?(thing: Thing, wanted: string, value: FieldValue): boolean;
  /** Whether a value is one that people should see first, such as a paused zone or a tunnel that is down. */
  isException?(value: FieldValue, asOf: string): boolean;
  /** Puts the field in the asker's language, if its value is not fit to show as it is. */
  say?(thing: Thing, language: Language): string | undefined;
  /** Like `say`, for a field whose value is enough to go by. It also names groups. Undefined leaves the usual text. */
  format?(value: FieldValue, language: Language): string | undefined;
  /**
   * Set on a field that holds a command. People copy a command, so it is shown as code and never in a sentence. This
   * gives the sentence that goes above it, from the thing's key.
   */
  introduceCode?(key: string): Phrase;
}

export interface Fetched<Thing> {
  things: Thing[];
  /** Set if the fetch stopped before the end, so that the number of things is no total. */
  hasMore?: boolean;
  /** The members of the scope, such as zones, that were read and that could not be read. Absent without a scope. */
  coverage?: { read: string[]; failed: string[] };
  /** The scope that was chosen, if the form named none. */
  scope?: Form['scope'];
}

export interface ListedResource<Api, Thing> extends Resource {
  fields: Record<string, ListedField<Api, Thing>>;
  /** The fields that every list shows. The fields that a form names are added. */
  columns: string[];
  /** Further fields that a list shows if its things differ in them. */
  optionalColumns?: string[];
  /** The order of a form that names none. Without it, things stay as they were fetched. */
  order?: Form['order'];
  /** The English noun, if the label is not its plural with a plain `s`. */
  noun?: { one: string; many: string };
  /** The window of a form that names none. Needed by a resource that has a `time`. */
  usualWindow?(form: Form): string;
  /**
   * Fetches the things in the form's scope. It may use the form's conditions to fetch less. The reader applies every
   * condition and the window afterwards.
   */
  fetch(api: Api, form: Form, window: Window | undefined): Promise<Fetched<Thing>>;
}

/** Checks a declaration against its own kind of thing. */
export function defineResource<Api, Thing>(
  resource: Omit<ListedResource<Api, Thing>, 'kind'>,
): ListedResource<Api, Thing> {
  return { ...resource, kind: 'resource' };
}
