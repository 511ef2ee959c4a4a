import type { Phrase } from '#libs/base';
import { invalidSettings, type ReaderOptions } from '#libs/sources/kit';
import { repositoriesIn, type Repository } from '../catalog/policy.ts';
import { connect, type Client } from './client.ts';

/** A repository that the policy lists, with the client that reads it. */
export interface ListedRepository extends Repository {
  client: Client;
}

export function listedRepositories({
  instances,
  policy,
}: Pick<ReaderOptions, 'instances' | 'policy'>): ListedRepository[] {
  const clients = new Map(instances.map((instance) => [instance.name, connect(instance, 'GITHUB_READ_TOKEN')]));
  return repositoriesIn(policy).map((repository) => {
    const client = clients.get(repository.instance);
    if (client) return { ...repository, client };
    throw invalidSettings(
      `github.repositories puts ${repository.name} on the instance ${repository.instance}, which is not set up.`,
    );
  });
}

export const repositoryNames = (listed: ListedRepository[]): string => listed.map(({ name }) => name).join(', ');

export function notListed(listed: ListedRepository[]): Phrase {
  const names = repositoryNames(listed);
  return {
    en: `I can reach only the repositories under github.repositories in opsgate.yaml${names ? `: ${names}` : ', and none is listed'}. An admin can add one.`,
    ko: `opsgate.yaml의 github.repositories에 등록된 저장소만 사용할 수 있습니다(${names || '등록된 저장소 없음'}). 관리자에게 추가를 요청하세요.`,
  };
}
