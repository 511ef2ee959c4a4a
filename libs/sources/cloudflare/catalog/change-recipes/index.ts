// The changes that are planned with no model. `phrasing/` maps a request's words to them.
import { createBucket } from './bucket.ts';
import { createRecord } from './new-record.ts';
import { purge } from './purge.ts';

export const changeRecipes = [createBucket, purge, createRecord];
