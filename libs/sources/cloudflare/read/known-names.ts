// Analytics have no rows for a Worker or a bucket that does not exist, which is not the same as one that was idle.
import type { Form } from '#libs/messages';
import type { Account, CloudflareApi } from '../catalog/api.ts';
import type { CloudflareDataset } from '../catalog/forms/datasets/declaration.ts';
import { listBuckets, onlyBuckets } from '../catalog/forms/products/buckets/read.ts';
import { requiredValues } from '../catalog/forms/products/reading.ts';
import { listWorkers, onlyWorkers } from '../catalog/forms/products/workers.ts';

interface Kind {
  list: (api: CloudflareApi, account: Account) => Promise<{ name: string }[]>;
  only: (things: { name: string }[], names: string[]) => unknown;
}

const KINDS: Partial<Record<string, Kind>> = {
  worker: { list: listWorkers, only: onlyWorkers },
  bucket: { list: listBuckets, only: onlyBuckets },
};

/** Asks back if the form names a thing that no account has. A token that cannot list the things leaves that open. */
export async function checkNames(api: CloudflareApi, { key = '' }: CloudflareDataset, form: Form): Promise<void> {
  const [kind, names] = [KINDS[key], requiredValues(form, key)];
  if (!kind || !names) return;
  const accounts = await api.accounts();
  const lists = await Promise.allSettled(accounts.map((account) => kind.list(api, account)));
  const read = lists.filter((list) => list.status === 'fulfilled');
  if (read.length === accounts.length)
    kind.only(
      read.flatMap(({ value }) => value),
      names,
    );
}
