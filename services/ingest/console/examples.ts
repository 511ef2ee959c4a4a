import { detectLanguage, type Language, type Phrase } from '#libs/base';
import type { Config } from '#libs/config';
import { catalogs } from '#libs/sources';
import { defaultScope, exampleIn, type Catalog } from '#libs/sources/kit';
import type { Identity } from './views.ts';

const PER_GROUP = 4;
const CHANGES = { en: 'Changes, with approval', ko: '승인이 필요한 변경' };
const TEAM = { en: "Your team's recipes", ko: '팀 레시피' };

interface Installation {
  team: { phrases: string[] }[];
  policy: Config;
}

/** Picks a few of the recipes' example questions, which need no model. The "help" command lists all the examples. */
export function examplesFor({ team, policy }: Installation, language: Language): Identity['examples'] {
  const scope = defaultScope(catalogs, policy);
  const examplesIn = (source: Catalog, recipes: { example: Phrase }[]): string[] =>
    recipes.map(({ example }) => exampleIn(scope, source, example[language]));
  const openToAll = catalogs.filter(({ grantedByDefault }) => grantedByDefault);
  const groups = [
    ...openToAll.flatMap((source) =>
      (source.featured ?? []).map(({ title, recipes }) => ({
        title,
        questions: examplesIn(
          source,
          source.recipes.filter(({ name }) => recipes.includes(name)),
        ),
      })),
    ),
    { title: CHANGES, questions: openToAll.flatMap((source) => examplesIn(source, source.changes?.recipes ?? [])) },
    {
      title: TEAM,
      questions: team.flatMap(({ phrases }) => phrases.find((phrase) => detectLanguage(phrase) === language) ?? []),
    },
  ];
  return groups
    .filter(({ questions }) => questions.length > 0)
    .map(({ title, questions }) => ({ title: title[language], questions: questions.slice(0, PER_GROUP) }));
}
