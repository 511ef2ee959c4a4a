import { detectLanguage, type Language, type Phrase } from '#libs/base';
import type { Policy } from '#libs/config';
import { catalogs } from '#libs/sources';
import type { Identity } from './views.ts';

const PER_GROUP = 4;
const PLACEHOLDER_ZONE = 'example.com';

const FEATURED: { title: Phrase; recipes: string[] }[] = [
  {
    title: { en: 'Traffic', ko: '트래픽' },
    recipes: ['traffic.over_time', 'cache.savings', 'traffic.top_countries', 'waf.events'],
  },
  { title: { en: 'Configuration', ko: '설정' }, recipes: ['zones.list', 'zone.overview', 'dns.list', 'ssl.expiring'] },
];
const CHANGES = { en: 'Changes, with approval', ko: '승인이 필요한 변경' };
const TEAM = { en: "Your team's recipes", ko: '팀 레시피' };

interface Installation {
  team: { phrases: string[] }[];
  policy: Pick<Policy, 'defaultZone'>;
}

/** A few questions that need no model, from the recipes' own examples. "help" lists them all. */
export function examplesFor({ team, policy }: Installation, language: Language): Identity['examples'] {
  const worded = ({ example }: { example: Phrase }): string =>
    example[language].replaceAll(PLACEHOLDER_ZONE, policy.defaultZone ?? PLACEHOLDER_ZONE);
  const everyones = catalogs.filter(({ grantedByDefault }) => grantedByDefault);
  const reads = everyones.flatMap(({ recipes }) => recipes);
  const groups = [
    ...FEATURED.map(({ title, recipes }) => ({
      title,
      questions: reads.filter(({ name }) => recipes.includes(name)).map(worded),
    })),
    { title: CHANGES, questions: everyones.flatMap(({ changes }) => changes?.recipes ?? []).map(worded) },
    {
      title: TEAM,
      questions: team.flatMap(({ phrases }) => phrases.find((phrase) => detectLanguage(phrase) === language) ?? []),
    },
  ];
  return groups
    .filter(({ questions }) => questions.length > 0)
    .map(({ title, questions }) => ({ title: title[language], questions: questions.slice(0, PER_GROUP) }));
}
