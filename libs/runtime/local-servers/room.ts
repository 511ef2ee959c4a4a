import { statfs } from 'node:fs/promises';

/** With less than this free, a disk counts as full. */
export const LEAST_FREE_BYTES = 1_000_000;

export async function freeBytesIn(directory: string): Promise<number> {
  const { bavail, bfree, bsize } = await statfs(directory);
  // A file system keeps some blocks back for root.
  return (process.getuid?.() === 0 ? bfree : bavail) * bsize;
}
