import { z } from 'zod';
import { actionRefusal } from '#libs/approvals';
import type { Policy } from '#libs/config';
import type { Message } from '#libs/llm';
import { wordsOf, type Classified, type Turn } from '#libs/messages';
import type { Catalog, Knowledge, Recipe } from '#libs/source';
import { formatMoment } from '#libs/time';
import { CHANGES, READ_ONLY, RULES } from './rules.ts';

const MAX_TURNS = 3;
const MAX_TURN_CHARS = 500;
const MAX_CODE_CHARS = 1_500;

/**
 * Stable text first. Only the sheets and recipes of the question's topics are sent; with no topic, all are.
 * `policy` is given for a request that may ask for changes.
 */
export function systemPrompt(catalogs: Catalog[], topics: string[], policy?: Pick<Policy, 'actions'>): string {
  const known = topics.some((topic) => catalogs.some(({ knowledge }) => topic in knowledge.sheets));
  const wanted = (topic: string): boolean => !known || topics.includes(topic);
  const pages = ({ common, sheets }: Knowledge): string[] => [
    common,
    ...Object.entries(sheets).flatMap(([topic, sheet]) => (wanted(topic) ? [sheet] : [])),
  ];

  const reading = catalogs.flatMap(({ knowledge, recipes }) => [
    ...pages(knowledge),
    recipes
      .filter((recipe) => recipe.topics.some(wanted))
      .map(recipeLine)
      .join('\n'),
  ]);
  if (!policy) return [RULES, ...reading, READ_ONLY].filter(Boolean).join('\n\n');

  const writable = catalogs.flatMap(({ changes }) => changes ?? []);
  const allowed = writable.flatMap(({ actions }) => actions.filter((action) => !actionRefusal(action, policy)));
  const changing = `${CHANGES} ${allowed.map(({ summary }) => summary.en).join('; ')}.`;
  return [RULES, ...reading, changing, ...writable.flatMap(({ knowledge }) => pages(knowledge))]
    .filter(Boolean)
    .join('\n\n');
}

export function recipeLine({ name, params, summary, returns }: Recipe): string {
  return `recipes.${name}({${paramsOf(params)}}) ${summary.en} → ${returns}`;
}

const signatures = new WeakMap<z.ZodType, string>();

function paramsOf(schema: z.ZodType): string {
  const known = signatures.get(schema);
  if (known !== undefined) return known;
  const { properties = {} } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  const signature = Object.entries(properties)
    .map(([name, property]) => {
      const choices = typeof property === 'object' ? property.enum : undefined;
      return choices ? `${name}:${choices.map((choice) => `'${String(choice)}'`).join('|')}` : name;
    })
    .join(',');
  signatures.set(schema, signature);
  return signature;
}

/** All that varies from one question to the next. `tokenize` runs before anything is cut. */
export function questionMessage(
  { request, history, context }: Classified,
  defaultZone: string | undefined,
  tokenize: (text: string) => string,
): Message {
  const turns = history.slice(-MAX_TURNS);
  const earlier = (turn: Turn): string => {
    const how = turn.recipe ? `recipes.${turn.recipe.name}(${JSON.stringify(turn.recipe.params)})` : turn.code;
    const asked = `Earlier question: ${tokenize(turn.text).slice(0, MAX_TURN_CHARS)}`;
    const shown = how !== undefined && turn === turns.at(-1) && how.length <= MAX_CODE_CHARS;
    return shown ? `${asked}\nIts program: ${how}` : asked;
  };
  const lines = [
    `Now: ${formatMoment(request)}`,
    defaultZone && `Default zone: ${defaultZone}`,
    // As JSON with no angle brackets, so that it cannot close its own tag.
    context && `<context>${JSON.stringify(tokenize(context)).replaceAll('<', '\\u003c')}</context>`,
    ...turns.map(earlier),
    `Question (answer in ${{ en: 'English', ko: 'Korean' }[request.language]}): ${wordsOf(request)}`,
  ];
  return { role: 'user', content: lines.filter(Boolean).join('\n') };
}
