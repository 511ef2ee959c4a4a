// The changes that are planned with no model. `phrasing/` maps a request's words to them.
import { createBucket } from './bucket.ts';
import { editRecord } from './edit-record.ts';
import { block, developmentMode, rateLimit, underAttackMode } from './mitigations.ts';
import { importRecords } from './import-records.ts';
import { moveRecords } from './move-records.ts';
import { createRecord } from './new-record.ts';
import { createZone } from './new-zone.ts';
import { purgeScoped } from './purge-scoped.ts';
import { purge } from './purge.ts';
import { createRedirect } from './redirect.ts';
import { setSetting } from './setting.ts';

export const changeRecipes = [
  createBucket,
  purge,
  purgeScoped,
  createRecord,
  editRecord,
  moveRecords,
  importRecords,
  createRedirect,
  setSetting,
  createZone,
  block,
  rateLimit,
  underAttackMode,
  developmentMode,
];
