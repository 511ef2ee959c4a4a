import type { Config } from '#libs/config';
import type { Scope } from '#libs/messages';
import type { Catalog } from './source.ts';

/** What a question is about when it names nothing itself. */
export function defaultScope(catalogs: Catalog[], config: Config): Scope {
  return Object.fromEntries(catalogs.flatMap(({ scope }) => Object.entries(scope?.defaults(config) ?? {})));
}

/** One of a source's example questions, with the asker's own names in place of the made-up ones. */
export function exampleIn(scope: Scope, catalog: Catalog, example: string): string {
  const madeUp = Object.entries(catalog.scope?.inExamples ?? {});
  return madeUp.reduce((text, [parameter, name]) => text.replaceAll(name, () => scope[parameter] ?? name), example);
}
