// The types of the server's responses. This is the only thing that the page takes from the server's code.
export type * from '../../services/ingest/console/views.ts';
