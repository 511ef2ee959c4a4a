import { detectLanguage, type Language, type Phrase } from '#libs/base';
import { changesOffered } from '#libs/changes';
import type { Policy } from '#libs/config';
import { label, type Dataset } from '#libs/forms';
import type { Answer } from '#libs/messages';
import { BUDGET_COMMANDS } from '#libs/model';
import type { Catalog } from '#libs/sources/kit';

const EXAMPLES_PER_DATASET = 3;
const MEASURES_PER_DATASET = 8;

const COMBINING = {
  en: 'Combine the parts freely: what to show, a zone or host, conditions, "by" something, a period, and "compared with" another. A follow-up changes only what it names, as in "by country" or "and yesterday?".',
  ko: '항목, 존이나 호스트, 조건, "~별", 기간, "~ 대비"를 자유롭게 조합할 수 있습니다. "국가별로", "어제는?"처럼 이어서 물으면 말한 부분만 바뀝니다.',
};
const LISTS = {
  en: 'Lists, with any conditions, for one zone or for all:',
  ko: '목록(존 하나 또는 전체에 대해, 조건을 붙여서):',
};

const WATCHING = {
  en: [
    'Any answer can be kept as a watch. Say "do this every morning" or "tell me if that changes" after it, or:',
    '• ping me if 5xx on example.com goes over 2% for 5 min',
    '• watch example.com',
    '• list watches',
  ].join('\n'),
  ko: [
    '어떤 답변이든 감시로 남길 수 있습니다. 답변 뒤에 "이거 매일 아침 보내줘"나 "바뀌면 알려줘"라고 하거나, 이렇게 말해 보세요.',
    '• example.com 5xx 2% 넘으면 알려줘',
    '• example.com 지켜봐줘',
    '• 감시 목록',
  ].join('\n'),
};

interface Abilities {
  /** The sources that are connected and granted to the asker. */
  sources: Catalog[];
  team: { phrases: string[] }[];
  writable: string[];
  policy: Pick<Policy, 'actions'>;
  hasModel: boolean;
}

/** Builds the answer to "help": what this installation can do for one asker. */
export function help(abilities: Abilities, language: Language): Answer {
  const { sources, hasModel } = abilities;
  if (sources.length === 0) {
    const none = {
      en: 'No source is connected and granted to you yet. Ask an admin.',
      ko: '연결되어 있고 권한이 부여된 소스가 아직 없습니다. 관리자에게 문의하세요.',
    };
    return { headline: none[language] };
  }
  const titles = sources.map(({ title }) => title).join(', ');
  const headline = {
    en: `Ask me about ${titles}, in English or Korean. Questions like these are answered at once, with no model:`,
    ko: `${titles}에 대해 한국어나 영어로 물어보세요. 아래와 같은 질문은 모델 없이 바로 답합니다.`,
  };
  const rest = hasModel
    ? {
        en: 'For any other question, a model writes a program, and I run it and show what it found. Afterwards, "show code" reveals it, and an approver can "save as <name>".',
        ko: '그 밖의 질문은 모델이 프로그램을 작성하고, 그 실행 결과를 보여 드립니다. "코드 보기"로 내용을 확인하고, 승인자는 "레시피로 저장 <이름>"으로 저장할 수 있습니다.',
      }
    : {
        en: 'Other questions need a model, and none is connected (LLM_BASE_URL, LLM_API_KEY, LLM_MODEL).',
        ko: '그 밖의 질문에는 모델이 필요하지만 연결된 모델이 없습니다(LLM_BASE_URL, LLM_API_KEY, LLM_MODEL).',
      };
  const { show, extend } = BUDGET_COMMANDS;
  const budget = {
    en: `The model has a token budget: "${show.en}" shows what is left, and an approver can say "${extend.en}".`,
    ko: `모델에는 토큰 예산이 있습니다. "${show.ko}"으로 남은 양을 확인하고, 승인자는 "${extend.ko}"로 늘릴 수 있습니다.`,
  };
  const aboutModel = hasModel ? [rest[language], budget[language]] : [rest[language]];
  const examples = sources.flatMap((source) => sourceHelp(source, language));
  const ours = abilities.team.flatMap(
    ({ phrases }) => phrases.find((phrase) => detectLanguage(phrase) === language) ?? phrases[0] ?? [],
  );
  const heading = { en: 'Your team’s own:', ko: '팀에서 만든 질문:' }[language];
  const lines = ours.map((phrase) => `• ${phrase.replaceAll(/\{(\w+)\}/g, '<$1>')}`);
  if (lines.length > 0) examples.push([heading, ...lines].join('\n'));
  return {
    headline: headline[language],
    paragraphs: [...examples, WATCHING[language], ...aboutModel, changesHelp(abilities, language)],
  };
}

/** Shows a source's recipes by example, and then what its forms add. A recipe that is only a preset is left out. */
function sourceHelp(
  { title, subjects = [], recipes, exports = [], featured = [], presets = {} }: Catalog,
  language: Language,
): string[] {
  const list = (heading: string, examples: Phrase[]): string[] =>
    examples.length > 0 ? [[heading, ...examples.map((each) => `• ${each[language]}`)].join('\n')] : [];
  const isShown = (name: string): boolean =>
    !Object.hasOwn(presets, name) || featured.some((group) => group.recipes.includes(name));
  const resources = subjects.filter(({ kind }) => kind === 'resource');
  return [
    ...list(`${title}:`, [
      ...recipes.filter(({ name }) => isShown(name)).map(({ example }) => example),
      ...subjects.flatMap(({ kind, examples }) => (kind === 'report' ? examples.slice(0, 1) : [])),
      ...exports.map(({ example }) => example),
    ]),
    ...(subjects.length > 0 ? [COMBINING[language]] : []),
    ...subjects
      .filter((subject) => subject.kind === 'dataset')
      .flatMap((dataset) => list(datasetHeading(dataset, language), dataset.examples.slice(0, EXAMPLES_PER_DATASET))),
    ...list(
      LISTS[language],
      resources.flatMap(({ examples }) => examples.slice(0, 1)),
    ),
  ];
}

function datasetHeading(dataset: Dataset, language: Language): string {
  const measures = Object.values(dataset.measures).map((measure) => label(measure, language));
  const named = [...measures.slice(0, MEASURES_PER_DATASET), ...(measures.length > MEASURES_PER_DATASET ? ['…'] : [])];
  const heading = `${label(dataset, language)} (${named.join(', ')}):`;
  return heading.charAt(0).toUpperCase() + heading.slice(1);
}

function changesHelp({ sources, writable, policy }: Abilities, language: Language): string {
  const changeable = sources.filter(({ name }) => writable.includes(name));
  const changes = changeable.flatMap((source) => source.changes ?? []);
  const allowed = changeable.flatMap((source) => changesOffered(source, policy));
  if (allowed.length === 0) {
    return { en: 'This installation is read-only.', ko: '이 설치본은 읽기 전용입니다.' }[language];
  }
  const kinds = allowed.map((kind) => kind[language]).join('; ');
  const lead = {
    en: `A change stops at a diff until an approver accepts it. I can: ${kinds}.`,
    ko: `변경은 차이를 보여 드린 뒤 승인자가 승인해야 적용됩니다. 가능한 변경: ${kinds}.`,
  };
  const commands = {
    en: ['pending approvals', 'approval history', 'freeze changes'],
    ko: ['승인 대기 목록', '승인 이력', '변경 동결'],
  };
  const examples = changes.flatMap(({ recipes }) => recipes.map(({ example }) => example[language]));
  return [lead[language], ...[...examples, ...commands[language]].map((line) => `• ${line}`)].join('\n');
}
