export { anonymized } from './anonymized.ts';
export { rewriteLiterals } from './program.ts';
export { withoutSecrets } from './secrets.ts';
export { REMOVED } from './token.ts';
export { createVault } from './vault.ts';
export type { Vault } from './vault.ts';
