import { z } from 'zod';
import { counted } from '#libs/base';
import { ok, warning, type Check } from '../check.ts';
import type { Catalog, Reader, ReaderOptions } from '../source.ts';

const Names = z.object({ values: z.array(z.string()), truncated: z.boolean() });

interface Listing {
  /** A function of the source that lists names, such as `labels`. */
  call: string;
  noun: string;
  /** The advice to show when the server answers but lists no names. */
  whenEmpty: string;
}

/**
 * Makes the `opsgate doctor` check for a source that can list names. The check goes through the reader, so it tests the
 * same code that a question uses.
 */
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
