// The commands about changes that were made earlier: list them, undo one, extend one. fit.ts compares the asker's words
// with the steps that stand, and choose.ts settles on some of them or asks.
import type { Catalog } from '#libs/sources/kit';
import type { Command } from '../command.ts';
import { activeCommands } from './active.ts';
import { extendCommand } from './extend.ts';
import { undoCommand } from './undo.ts';
import { changeWords } from './words.ts';

export function earlierChangeCommands(catalogs: Pick<Catalog, 'changes'>[]): Command[] {
  const words = changeWords(catalogs);
  return [...activeCommands(words), undoCommand(words), extendCommand(words)];
}
