// The concepts that a rule can name. A rule lists them in a string, and the compiler checks each name in the string.
import type { vocabulary } from '../vocabulary/index.ts';

/** The concepts that the tokenizer gives by a word's shape, and `unknown` for a word that no vocabulary has. */
type Literal = NamesIn<'unknown zone host parent homePage ip url path wildcard email quote pair figure name'>;

/** The concepts that sources define and general rules use. A test checks that some source defines each. */
export const FROM_SOURCES =
  'account blocked bucket cacheDetail cause cloudflare content data entries flow metric named names page points r2 record recordType requests rule saved site traffic ttl visitors zones';

/** The concepts that every rule can name. A source's rules can also name those of its own vocabulary. */
export type Concept = ConceptIn<typeof vocabulary> | Literal | NamesIn<typeof FROM_SOURCES>;

/** The concepts that a vocabulary defines. */
export type ConceptIn<Vocabulary> = WithoutValue<NamesIn<keyof Vocabulary & string>>;

/** `List` itself if all its names are known. Otherwise a type that no list fits, and that names the mistake. */
export type Checked<List extends string, Known extends string = Concept> = [NamesIn<List>] extends [Known]
  ? List
  : `no such concept: ${Exclude<NamesIn<List>, Known>}`;

type NamesIn<List extends string> = Split<Split<List, ' '>, '|'>;
type Split<Text extends string, By extends string, Found = never> = Text extends `${infer Head}${By}${infer Rest}`
  ? Split<Rest, By, Found | Head>
  : (Found & string) | Text;
type WithoutValue<Meaning> = Meaning extends `${infer Name}${'=' | '*'}${string}` ? Name : Meaning;
