import type { Scope } from '#libs/messages';
import type { Phrasing } from './phrasing/phrasing.ts';
import { declared, hasAll, hasAny, isAny, type Term } from './phrasing/term.ts';

/** The concepts that say that something is wrong, or that the asker wants a cause. */
const TROUBLE = 'symptom error why';

/**
 * Returns the knowledge sheets that a model would need for a message. A missing sheet does more harm than a spare
 * sheet, so a doubtful sheet is included.
 */
export function findTopics(terms: Term[], phrasings: Phrasing[]): string[] {
  // Check whether the trouble belongs to another source. A failing certificate is not a symptom of the application, but
  // a slow site may be.
  const isElsewhere = phrasings.some(
    ({ marks, topics }) => declared.hasAny(terms, marks) && declared.hasAny(terms, Object.values(topics).join(' ')),
  );
  const isAppTrouble = hasAny(terms, TROUBLE) && (hasAny(terms, 'system store') || !isElsewhere);
  // In "the DNS record of our game server", the application is only mentioned.
  const isMention = isElsewhere && !isAppTrouble && !hasAll(terms, 'system and|compared|count|log|store');
  const meant = isMention ? terms.filter((term) => !isAny(term, 'system log')) : terms;
  const said = isAppTrouble ? [...terms, { concept: 'appTrouble' }] : meant;
  return phrasings.flatMap((phrasing) => sheetsFor(said, phrasing));
}

function sheetsFor(terms: Term[], { topics, marks }: Phrasing): string[] {
  const all = Object.keys(topics);
  const touched = all.filter((topic) => declared.hasAny(terms, topics[topic]));
  return touched.length === 0 && declared.hasAny(terms, marks) ? all : touched;
}

/**
 * Finds what a message is about, such as its zone. Returns undefined unless the message gives some scope parameter
 * exactly one value.
 */
export function findScope(terms: Term[], phrasings: Phrasing[]): Scope | undefined {
  const parameters = phrasings.flatMap(({ scope = {} }) => Object.entries(scope));
  const named = parameters.flatMap(([parameter, concepts]): [string, string][] => {
    const [value, ...others] = new Set(
      terms.flatMap((term) => (declared.isAny(term, concepts) ? String(term.value) : [])),
    );
    return value && others.length === 0 ? [[parameter, value]] : [];
  });
  return named.length > 0 ? Object.fromEntries(named) : undefined;
}
