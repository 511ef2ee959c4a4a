import { z } from 'zod';
import { counted } from '#libs/base';
import { ok, warning, type Check } from '../check.ts';
import type { Catalog, Reader, ReaderOptions } from '../source.ts';

const Names = z.object({ values: z.array(z.string()), truncated: z.boolean() });

interface Listing {
  /** A function of the source that lists names, such as `labels`. */
  call: string;
  noun: string;
  /** What to look at when the server answers and has none. */
  whenEmpty: string;
}

/** The check of a source that can list names. It goes through the reader, so it tests what a question would use. */
export function checkByListing(
  catalog: Catalog,
  createReader: (options: Pick<ReaderOptions, 'instances' | 'policy'>) => Reader,
  { call, noun, whenEmpty }: Listing,
): Check {
  return async function* ({ instance, config, run }) {
    const { functions } = createReader({ instances: [instance], policy: config[catalog.name] }).open(run);
    const { values, truncated } = Names.parse(await functions[`${catalog.name}.${call}`]?.());
    yield values.length > 0
      ? ok(`It answers, with ${truncated ? 'over ' : ''}${counted(values.length, noun)}.`)
      : warning(`It answers, and has no ${noun}s.`, whenEmpty);
  };
}
