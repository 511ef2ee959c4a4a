export type * from '../services/ingest/console/views.ts';
