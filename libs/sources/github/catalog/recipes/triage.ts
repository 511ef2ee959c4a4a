import { z } from 'zod';
import { counted, type Phrase } from '#libs/base';
import { buildTable } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { GitHubApi } from '../api.ts';
import { IssueNumber, RepositoryName } from '../policy.ts';
import { SUGGESTIONS, summarize } from './summaries.ts';

/** About as many issues as a person reviews in one sitting. This also limits the number of model calls. */
const ISSUES_PER_TRIAGE = 25;

const LABEL = {
  issue: { en: 'Issue', ko: '이슈' },
  title: { en: 'Title', ko: '제목' },
  summary: { en: 'Summary', ko: '요약' },
  suggestion: { en: 'Suggested', ko: '권장 조치' },
} satisfies Record<string, Phrase>;

const BY = {
  model: { en: 'by a model, from the text of the issue', ko: '모델이 이슈 본문을 읽고 판단' },
  rules: { en: 'from labels and age', ko: '라벨과 경과 기간 기준' },
};

export const triage = defineRecipe({
  name: 'issues.triage',
  topics: ['github'],
  summary: {
    en: 'The 25 oldest open issues, each with a suggested action',
    ko: '오래된 열린 이슈 25건의 요약과 권장 조치',
  },
  example: { en: 'triage acme/app', ko: 'acme/app 이슈 트리아지' },
  returns: '{repository,open,issues:[{number,title,url,summary,suggestion,by}]}',
  params: z.strictObject({ repository: RepositoryName.optional(), after: IssueNumber.optional() }),

  async run(api: GitHubApi, { repository: name, after = 0 }) {
    const repository = await api.repository(name);
    const { issues: open } = await repository.openIssues();
    const ahead = open.filter(({ number }) => number > after).sort((a, b) => a.number - b.number);
    const issues = await summarize(api, ahead.slice(0, ISSUES_PER_TRIAGE));
    const [more, last] = [ahead.length - issues.length, issues.at(-1)?.number];
    if (more > 0) {
      api.run.notice({
        en: `For the other ${more}, say "triage ${repository.name} after #${last}".`,
        ko: `나머지 ${more}건은 "${repository.name} #${last} 이후 트리아지"로 이어서 볼 수 있습니다.`,
      });
    }
    return {
      repository: repository.name,
      open: open.length,
      issues: issues.map(({ number, title, url, summary, suggestion, by }) => ({
        number,
        title,
        url,
        summary,
        suggestion,
        by,
      })),
    };
  },

  present({ repository, open, issues }, { language }) {
    const headline = {
      en: `${repository}: ${issues.length} to triage, of ${counted(open, 'open issue')}.`,
      ko: `${repository}의 열린 이슈 ${open}건 중 트리아지할 이슈는 ${issues.length}건입니다.`,
    }[language];
    const table = buildTable(
      issues,
      [
        [LABEL.issue, ({ number }) => `#${number}`],
        [LABEL.title, ({ title }) => title],
        [LABEL.suggestion, ({ suggestion }) => SUGGESTIONS[suggestion][language]],
        [LABEL.summary, ({ summary }) => summary],
      ],
      language,
    );
    return { headline, tables: issues.length > 0 ? [table] : [] };
  },

  triage: ({ repository, issues }, { language }) => ({
    repository,
    issues: issues.map(({ number, title, url, summary, suggestion, by }) => ({
      number,
      link: { label: `${repository}#${number}`, url },
      answer: {
        headline: `#${number} ${title}`,
        paragraphs: [summary],
        facts: [
          { label: LABEL.suggestion[language], value: `${SUGGESTIONS[suggestion][language]} (${BY[by][language]})` },
        ],
      },
    })),
  }),
});
