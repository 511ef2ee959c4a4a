import { unwrapMarkup, type Phrasing } from '#libs/understanding';

const TRIAGE = /triage|트리아지|트리아제|이슈.{0,3}분류/i;
/** `owner/repo`, alone or in a URL. An owner has no dot, which tells it apart from a host name with a path. */
const REPOSITORY =
  /(?<![^\s(])(?:(?:https?:\/\/)?(?:www\.)?github\.com\/)?([a-z\d][\w-]{0,99}\/[\w.-]{0,99}[\w-])(?:\/issues)?\/?(?![\w/-]|\.\w)/gi;

const FULL_WIDTH = /[！-～]/g;

/**
 * Puts quotes around `owner/repo` in a request for a triage. The matcher would otherwise reject it as an unknown word.
 */
export function quote(message: string): string {
  const tidy = unwrapMarkup(message)
    .normalize('NFC')
    .replace(FULL_WIDTH, (sign) => sign.normalize('NFKC'))
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  return TRIAGE.test(tidy) ? tidy.replace(REPOSITORY, (_, name: string) => `"${name.toLowerCase()}"`) : message;
}

export const phrasing: Phrasing = {
  // "Issues" alone is not listed, because people also use it to mean "problems".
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
    // "Triage" alone does not match, because under an alert that word asks for a diagnosis.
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
