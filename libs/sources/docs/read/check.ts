import { counted } from '#libs/base';
import { fault, ok, type CheckOptions, type Findings } from '#libs/sources/kit';
import { listPages, rootOf } from './folder.ts';

export async function* check({ instance }: CheckOptions): Findings {
  const root = await rootOf(instance.variables.RUNBOOKS_DIR ?? '');
  const { size } = await listPages(root);
  yield size > 0
    ? ok(`${root} holds ${counted(size, 'page')}.`)
    : fault(`${root} holds no Markdown file.`, 'Point RUNBOOKS_DIR at the folder of your runbooks.');
}
