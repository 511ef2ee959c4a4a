import { checkByListing } from '#libs/sources/kit';
import { catalog } from './catalog.ts';
import { createReader } from './read.ts';

export const check = checkByListing(catalog, createReader, {
  call: 'tags',
  noun: 'attribute',
  whenEmpty: 'Check TEMPO_TENANT, and that traces have arrived lately.',
});
