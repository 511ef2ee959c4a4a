import { checkByListing } from '#libs/sources/kit';
import { catalog } from '../catalog/index.ts';
import { createReader } from './index.ts';

export const check = checkByListing(catalog, createReader, {
  call: 'labels',
  noun: 'label',
  whenEmpty: 'Check LOKI_TENANT, and that logs have arrived lately.',
});
