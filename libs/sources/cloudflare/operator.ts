// The only parts of this source that the command line may use. `init` lists permissions; `probe` surveys an account.
export { catalog, changes } from './catalog/index.ts';
export { permissionsFor, READ_PERMISSIONS, dashboardRow, tokenLink } from './catalog/permissions.ts';
export type { Permission } from './catalog/permissions.ts';
export { survey } from './read/survey.ts';
export type { Finding } from './read/survey.ts';
