import { checkByListing } from '#libs/sources/kit';
import { catalog } from './catalog.ts';
import { createReader } from './read.ts';

export const check = checkByListing(catalog, createReader, {
  call: 'labels',
  noun: 'label',
  whenEmpty: 'Check PROMETHEUS_TENANT, and that it has scraped anything lately.',
});
