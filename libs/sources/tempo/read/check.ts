import { checkByListing } from '#libs/sources/kit';
import { catalog } from '../catalog/index.ts';
import { createReader } from './index.ts';

export const check = checkByListing(catalog, createReader, {
  call: 'tags',
  noun: 'attribute',
  whenEmpty: 'Check TEMPO_TENANT, and that traces have arrived lately.',
});
