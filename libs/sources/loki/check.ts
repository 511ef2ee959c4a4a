import { checkByListing } from '#libs/sources/kit';
import { catalog } from './catalog.ts';
import { createReader } from './read.ts';

export const check = checkByListing(catalog, createReader, {
  call: 'labels',
  noun: 'label',
  whenEmpty: 'Check LOKI_TENANT, and that logs have arrived lately.',
});
