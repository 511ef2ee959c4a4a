// Runs the commands that sources define in their catalogs. The checks on who may repeat an earlier answer are made
// here, so that no source can leave one out.
import type { Request, Turn } from '#libs/messages';
import { plainText } from '#libs/replies';
import type { Catalog, LastAnswer, SourceCommand } from '#libs/sources/kit';
import { createCommandMatcher } from '#libs/understanding';
import type { Command, CommandContext } from './command.ts';
import { repeatable } from './last-answer.ts';

export function sourceCommands(catalogs: Pick<Catalog, 'conversation'>[]): Command[] {
  return catalogs.flatMap(({ conversation }) => conversation?.commands ?? []).map(asCommand);
}

function asCommand(declared: SourceCommand): Command {
  const words = { intent: 'write' as const, ...declared };
  const matchSame = createCommandMatcher([words]);
  return {
    ...words,
    async run(context, request, values, history) {
      const turn = history.findLast(({ text }) => !matchSame(text));
      const lastAnswer = (): Promise<LastAnswer> => readAnswer(context, request, turn);
      const recipe = { name: declared.name, params: await declared.params(values, { lastAnswer, plainText }) };
      return declared.intent === 'read' ? { read: recipe } : { change: recipe };
    },
  };
}

async function readAnswer(
  { results, concealer, tokenizer }: Pick<CommandContext, 'results' | 'concealer' | 'tokenizer'>,
  { asker }: Request,
  turn: Turn | undefined,
): Promise<LastAnswer> {
  const last = repeatable(turn && (await results.read(turn.id)), asker);
  if (last.kind !== 'found') return last;

  // An answer that only its asker can read is stored with personal data revealed, so the data is hidden again here.
  const { reply } = last;
  const { request, answer, evidence } = reply;
  const concealed = await concealer(request).concealAll({ answer, evidence });
  return { kind: 'found', reply: { ...reply, ...tokenizer(request).tokenizeValue(concealed), data: undefined } };
}
