// Slack's rules for Block Kit, so that the fake refuses a message that the real one would.
import { z } from 'zod';

const text = (max: number) => z.string().min(1).max(max);
const plainText = (max: number) =>
  z.strictObject({ type: z.literal('plain_text'), text: text(max), emoji: z.boolean().optional() });
const anyText = (max: number) =>
  plainText(max).or(z.strictObject({ type: z.literal('mrkdwn'), text: text(max), verbatim: z.boolean().optional() }));
const block = <Shape extends z.ZodRawShape, Type extends string>(type: Type, shape: Shape) =>
  z.strictObject({ type: z.literal(type), block_id: text(255).optional(), ...shape });
const areDistinct = (values: string[]) => new Set(values).size === values.length;

const Run = z.strictObject({
  type: z.literal('text'),
  text: z.string().min(1),
  style: z.partialRecord(z.enum(['bold', 'italic', 'strike', 'code']), z.boolean()).optional(),
});
const Link = z.strictObject({ type: z.literal('link'), url: z.url().max(3_000), text: z.string().min(1).optional() });
const RichText = block('rich_text', {
  elements: z
    .array(
      z.strictObject({
        type: z.enum(['rich_text_section', 'rich_text_preformatted']),
        elements: z.array(Run.or(Link)),
      }),
    )
    .min(1),
});

const Table = block('table', {
  rows: z
    .array(
      z
        .array(z.strictObject({ type: z.literal('raw_text'), text: z.string().min(1) }))
        .min(1)
        .max(20),
    )
    .min(1)
    .max(100)
    .refine((rows) => rows.every((row) => row.length === rows[0]?.length), 'uneven_table_rows_not_allowed')
    .refine((rows) => rows.flat().reduce((sum, cell) => sum + cell.text.length, 0) <= 10_000, 'table too long'),
  column_settings: z
    .array(
      z.strictObject({ align: z.enum(['left', 'center', 'right']).optional(), is_wrapped: z.boolean().optional() }),
    )
    .max(20)
    .optional(),
});

const Chart = block('data_visualization', {
  title: text(50),
  chart: z
    .strictObject({
      type: z.enum(['bar', 'area', 'line']),
      series: z
        .array(
          z.strictObject({ name: text(20), data: z.array(z.strictObject({ label: text(20), value: z.number() })) }),
        )
        .min(1)
        .max(12),
      axis_config: z.strictObject({
        categories: z.array(text(20)).min(1).max(20).refine(areDistinct, 'categories must differ'),
        x_label: text(50).optional(),
        y_label: text(50).optional(),
      }),
    })
    .refine(
      ({ series, axis_config }) =>
        series.every(({ data }) => data.map(({ label }) => label).join() === axis_config.categories.join()),
      'every series fills every category',
    ),
});

const Button = z.strictObject({
  type: z.literal('button'),
  text: plainText(75),
  action_id: text(255),
  value: text(2_000).optional(),
  style: z.enum(['primary', 'danger']).optional(),
});
const Actions = block('actions', {
  elements: z
    .array(Button)
    .min(1)
    .max(25)
    .refine((buttons) => areDistinct(buttons.map(({ action_id }) => action_id)), 'action ids must differ'),
});

const Blocks = z
  .array(
    z.discriminatedUnion('type', [
      block('section', { text: anyText(3_000).optional(), fields: z.array(anyText(2_000)).max(10).optional() }),
      block('header', { text: plainText(150) }),
      block('context', { elements: z.array(anyText(3_000)).min(1).max(10) }),
      block('divider', {}),
      Actions,
      RichText,
      Table,
      Chart,
    ]),
  )
  .max(50)
  .refine((blocks) => blocks.filter(({ type }) => type === 'table').length <= 1, 'only_one_table_allowed')
  .refine((blocks) => blocks.filter(({ type }) => type === 'data_visualization').length <= 2, 'too many charts');

/** Slack's error for these blocks, if it would refuse them. Kinds of block that are not listed above are refused. */
export function blocksError(blocks: unknown): { error: string; detail?: string } | undefined {
  const { error } = Blocks.safeParse(blocks);
  if (error) return { error: 'invalid_blocks', detail: z.prettifyError(error) };
  return wordsIn(blocks).join('').length > 12_000 ? { error: 'msg_blocks_too_long' } : undefined;
}

export function buttonsIn(blocks: unknown[] = []) {
  return blocks.flatMap((each) => Actions.safeParse(each).data?.elements ?? []);
}

/** Every string that a reader of the blocks sees, in order. */
export function wordsIn(node: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [];
  if ('text' in node && typeof node.text === 'string') return [node.text];
  const words = Object.values(node).flatMap(wordsIn);
  return 'type' in node && node.type === 'rich_text_section' ? [words.join('')] : words;
}
