import { unwrapMarkup, type Phrasing } from '#libs/understanding';

const TRIAGE = /triage|트리아지|트리아제|이슈.{0,3}분류/i;
/** Bare, or as its address. An owner has no dot, which tells it from a host name with a path. */
const REPOSITORY =
  /(?<![^\s(])(?:(?:https?:\/\/)?(?:www\.)?github\.com\/)?([a-z\d][\w-]{0,99}\/[\w.-]{0,99}[\w-])(?:\/issues)?\/?(?![\w/-]|\.\w)/gi;

const FULL_WIDTH = /[！-～]/g;

/** `owner/repo` is no word of any vocabulary, so a triage takes it as a quotation. */
export function quote(message: string): string {
  const tidy = unwrapMarkup(message)
    .normalize('NFC')
    .replace(FULL_WIDTH, (sign) => sign.normalize('NFKC'))
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  return TRIAGE.test(tidy) ? tidy.replace(REPOSITORY, (_, name: string) => `"${name.toLowerCase()}"`) : message;
}

export const phrasing: Phrasing = {
  // "Issues" alone is a symptom.
  vocabulary: {
    'triage list': 'triage, issue triage, 트리아지, 트리아제',
    'triage githubItem list': `triage (the|our|) (open|) (github|) issues,
      (열린|) 이슈 (들|) (을|를|) (트리아지|트리아제|분류|triage)`,
    'afterIssue*': '(after|past) # {number}, # {number} (이후|다음) (부터|)',
    github: 'github, repo, repos, repository, repositories, 깃허브, 깃헙, 레포, 리포지토리',
    'githubItem listable':
      '(github|open|closed) (issue|issues), pull (request|requests), (깃허브|깃헙|열린|닫힌) 이슈, 풀 리퀘스트',
  },
  topics: { github: 'github githubItem' },
  patterns: {
    // A bare "triage" under an alert asks for a diagnosis.
    'issues.triage': [
      {
        needs: 'triage quote|githubItem',
        allows: 'list github now',
        takes: { repository: 'quote', after: 'afterIssue' },
      },
    ],
  },
  changes: [],
};
