// This browser remembers, for each key, the newest bulletin that was in the inbox when it was last open.
const storageKey = (keyId: string): string => `opsgate:1:inbox:${keyId}`;

export const seenUpTo = (keyId: string): number => Number(localStorage.getItem(storageKey(keyId)));

export const markSeen = (keyId: string, cursor: number): void =>
  localStorage.setItem(storageKey(keyId), String(cursor));
