import type { CommandWords, SlotValues } from './declaration.ts';
import { patternOf } from './notation.ts';

const MAX_COMMAND_CHARS = 1_000;

const POLITE_BEFORE = { en: 'please, pls, kindly, hi, hey, okay, ok, (can|could|would) you', ko: '혹시, 죄송한데' };
const POLITE_AFTER = {
  en: 'please, pls, now, thanks, thank you, thx',
  ko: `(해|시켜|) ((줘|줄래) (요|)|주라|주세요|주실래요|주시겠어요|주십시오|(줄|주실) 수 있 (어|어요|나요|을까요)|
    부탁 (해|해요|합니다|드려요|드립니다|)|바랍니다)`,
};
const OPENING = new RegExp(`^(?:${patternOf(POLITE_BEFORE)}[,.!]? ){1,3}`, 'i');
const CLOSING = `${patternOf(POLITE_AFTER)}{0,3}[ ,.!?~좀]*$`;

/** Only full-width ASCII is normalized. With all of NFKC, "#1²" would become "#12". */
const FULL_WIDTH = /[！-～]/g;

export type CommandMatcher<Command> = (message: string) => { command: Command; values: SlotValues } | undefined;

/** Makes a function that finds the first command with a phrase that is the whole message, and reads its slots. */
export function createCommandMatcher<Command extends CommandWords>(commands: Command[]): CommandMatcher<Command> {
  const compiled = commands.map((command) => ({
    command,
    pattern: new RegExp(`^${patternOf(command.says, command.slots)}${CLOSING}`, 'i'),
  }));

  return (message) => {
    if (message.length > MAX_COMMAND_CHARS) return undefined;
    const text = message
      .normalize('NFC')
      .replace(FULL_WIDTH, (sign) => sign.normalize('NFKC'))
      .replaceAll(/\s+/g, ' ')
      .trim()
      .replace(OPENING, '');
    const { command, pattern } =
      compiled.find(({ command, pattern }) => command.keyword?.test(text) !== false && pattern.test(text)) ?? {};
    if (!command) return undefined;
    const typed = pattern?.exec(text)?.groups ?? {};
    const values = Object.entries(command.slots ?? {}).flatMap(([name, { read }]): [string, unknown][] =>
      typed[name] === undefined ? [] : [[name, read(typed[name])]],
    );
    return { command, values: Object.fromEntries(values) };
  };
}
