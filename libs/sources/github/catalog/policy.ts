import { z } from 'zod';

/** The owner and the name become segments of a URL path, so neither may be "." or "..". */
const NAME = /^[a-z\d][\w-]{0,99}\/(?!\.\.?$)[\w.-]{1,100}$/;

/** `owner/repo`, converted to lower case because GitHub ignores case in these names. */
export const RepositoryName = z.string().trim().toLowerCase().regex(NAME, 'Use owner/repo, such as acme/app');

export const IssueNumber = z.int().positive();

const Listing = z.strictObject({
  name: RepositoryName.describe('owner/repo.'),
  instance: z.string().default('default').describe('The instance whose tokens reach it.'),
});
export type Repository = z.infer<typeof Listing>;

export const GitHubPolicy = z.strictObject({
  repositories: z
    .array(
      z.union(
        [RepositoryName.transform((name) => Listing.parse({ name })), Listing],
        'Use owner/repo, or {name, instance}',
      ),
    )
    .default([])
    .describe('The repositories that can be reached.'),
});

export function repositoriesIn(policy: unknown): Repository[] {
  return GitHubPolicy.parse(policy ?? {}).repositories;
}
