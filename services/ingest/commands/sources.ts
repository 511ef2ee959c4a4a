// Runs the commands that sources define in their catalogs. The checks on who may repeat an earlier answer are made
// here, so that no source can leave one out.
import type { Request, Turn } from '#libs/messages';
import { plainText } from '#libs/replies';
import type { Catalog, LastAnswer } from '#libs/sources/kit';
import { refuseIfPrivate, withheldSources } from '../replies/private-replies.ts';
import { normalizeCommand, type Command, type CommandContext } from './command.ts';

export function sourceCommands(catalogs: Pick<Catalog, 'conversation'>[]): Command[] {
  return catalogs
    .flatMap(({ conversation }) => conversation?.commands ?? [])
    .map(({ phrases, toChange }) => ({
      phrases,
      async run(context, request, groups, history) {
        const isSameCommand = ({ text }: Turn): boolean =>
          phrases.some((phrase) => phrase.test(normalizeCommand(text)));
        const lastAnswer = (): Promise<LastAnswer> =>
          readAnswer(
            context,
            request,
            history.findLast((turn) => !isSameCommand(turn)),
          );
        return { change: await toChange(groups, { lastAnswer, plainText }) };
      },
    }));
}

async function readAnswer(
  { results, concealer, tokenizer }: Pick<CommandContext, 'results' | 'concealer' | 'tokenizer'>,
  { asker }: Request,
  turn: Turn | undefined,
): Promise<LastAnswer> {
  const reply = turn && (await results.read(turn.id));
  if (reply?.status !== 'answered' || reply.cards) return { kind: 'none' };
  refuseIfPrivate(reply);
  const sources = withheldSources(asker, reply);
  if (sources.length > 0) return { kind: 'not_granted', sources };

  // An answer that only its asker can read is stored with personal data revealed, so the data is hidden again here.
  const { request, answer, evidence } = reply;
  const concealed = await concealer(request).concealAll({ answer, evidence });
  return { kind: 'found', reply: { ...reply, ...tokenizer(request).tokenizeValue(concealed), data: undefined } };
}
