export { REMOVED, withoutTokens } from './token.ts';
export { createVault } from './vault.ts';
export type { Vault } from './vault.ts';
