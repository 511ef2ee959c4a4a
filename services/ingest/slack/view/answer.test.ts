import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { emptyEvidence, replyTo } from '#libs/messages';
import { toCsv } from '#libs/replies';
import { shownText } from '#test/slack/server';
import { blocksError } from '#test/slack/blocks';
import { plainView, richView } from './answer.ts';

const asOf = '2026-09-15T03:00:00.000Z';
const columns = (...kinds) => kinds.map((kind) => ({ label: kind, kind }));
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const hourly = (length, from = '2026-09-14T00:00Z', value = 1) =>
  times(length, (hour) => ({ at: new Date(Date.parse(from) + hour * 3_600_000).toISOString(), value }));

function replyOf(answer, { language = 'en', timezone = 'Asia/Seoul', ...evidence } = {}) {
  return replyTo(
    { id: 'q', asOf, language, timezone },
    {
      status: 'answered',
      route: 'code',
      answer: { headline: 'Headline', ...answer },
      evidence: { ...emptyEvidence(asOf), ...evidence },
    },
  );
}

test('an answer reads from headline to evidence, and needs no file when all of it is shown', () => {
  const tables = [
    { title: 'Zones', columns: columns('text', 'bytes'), rows: [['example.com', 1_500_000]] },
    {
      columns: columns('text', 'count'),
      rows: [
        ['한국', 1_200],
        ['a\nb', null],
      ],
    },
  ];
  const evidence = { notices: ['example.org failed'], windows: [{ from: '2026-09-14T03:00:00Z', to: asOf }] };
  const { content, files } = richView(
    replyOf({ paragraphs: ['Prose'], facts: [{ label: 'Rate', value: '80%' }], tables }, evidence),
  );
  expect(shownText(content)).toBe(
    [
      'Headline\nProse\nRate: 80%',
      'Zones\ntext\nbytes\nexample.com\n1.50 MB\n1 row',
      'text  count\n한국  1,200\na b       –\n2 rows',
      '⚠️ example.org failed',
      'Window: 2026-09-14 12:00 – 2026-09-15 12:00 (Asia/Seoul)',
      'your program · 0 API calls · no model · as of 2026-09-15 12:00 (Asia/Seoul)',
    ].join('\n'),
  );
  expect(files()).toEqual([]);
});

test('an empty part of an answer is shown as empty', () => {
  const { content } = richView(replyOf({ tables: [{ title: 'Rules', columns: columns('text'), rows: [] }] }));
  expect(shownText(content)).toContain('Rules\ntext\n0 rows');
});

test('twelve TXT values of 400 characters are all shown', () => {
  const rows = times(12, (index) => [String(index).padEnd(400, 'x')]);
  const { content } = richView(replyOf({ tables: [{ columns: columns('text'), rows }] }));
  expect(blocksError(content.blocks)).toBeUndefined();
  expect(shownText(content)).toContain([...rows, '12 rows'].join('\n'));
});

test('what is cut is said to be, in the language of the question, and is whole in a file', () => {
  const [prose, value] = ['가'.repeat(20_000), '나'.repeat(2_000)];
  const tables = [{ columns: columns('text'), rows: [[value]] }];
  const { content, files } = richView(replyOf({ paragraphs: [prose], tables }, { language: 'ko' }));
  expect(shownText(content)).toMatch(/긴 값은 줄여서 표시\n내용이 길어 일부만/);
  expect(files()).toEqual([
    {
      filename: expect.stringMatching(/^answer-2026-09-15-1200-\w{6}-1\.csv$/),
      content: expect.stringContaining(value),
    },
    { filename: expect.stringMatching(/^answer-2026-09-15-1200-\w{6}\.txt$/), content: expect.stringContaining(prose) },
  ]);
});

test('data cannot ping, link or format', () => {
  const data = '<!channel> <@U0BOB> <https://a.com|b.com> *bold* :fire: ```';
  const tables = times(2, () => ({ title: data, columns: [{ label: data, kind: 'text' }], rows: [[data]] }));
  const reply = replyOf(
    { headline: data, paragraphs: [data], facts: [{ label: data, value: data }], tables },
    { notices: [data] },
  );
  const { text, blocks } = richView(reply).content;
  expect(JSON.stringify(blocks)).not.toMatch(/"(?:mrkdwn|markdown|link|user|broadcast)"|"emoji":true/);
  expect(shownText({ blocks }).split(data)).toHaveLength(12);
  expect(text + plainView(reply).content.text).not.toMatch(/[<>]/);
  expect(plainView(reply).content.text.match(/```/g)).toHaveLength(2);
});

test('code keeps its lines and indents, and what does not fit is whole in a file', () => {
  const code = ['if (a) {\n  b();\n}', 'c();\n'.repeat(3_000)];
  const { content, files } = richView(replyOf({ code }));
  expect(content.blocks[1].elements).toEqual([
    { type: 'rich_text_preformatted', elements: [{ type: 'text', text: code[0] }] },
  ]);
  expect(shownText(content)).toContain('Shortened to fit');
  expect(files()[0].content).toContain(code.join('\n\n'));
});

test('a link is real, and neither its label nor its address can end it', () => {
  const reply = replyOf({}, { links: [{ label: 'Loki: `a`\n|> <!here>', url: 'https://g.test/?q=a|b> <!here>&c' }] });
  expect(richView(reply).content.blocks[1].elements[0].elements).toEqual([
    { type: 'link', text: 'Loki: `a` |> <!here>', url: 'https://g.test/?q=a%7Cb%3E%20%3C!here%3E&c' },
  ]);
  expect(plainView(reply).content.text.split('\n').at(-1)).toBe(
    '<https://g.test/?q=a%7Cb%3E%20%3C!here%3E&amp;c|Loki: ˋaˋ |&gt; &lt;!here&gt;>',
  );
});

test('a link that is too long for Slack goes whole into the file', () => {
  const url = `https://g.test/${'a'.repeat(4_000)}`;
  const { content, files } = richView(replyOf({}, { links: [{ label: 'Loki', url }] }));
  expect(blocksError(content.blocks)).toBeUndefined();
  expect(files()[0].content).toContain(`Loki: ${url}`);
});

test('the longest basis is shown whole, or is whole in a file', () => {
  const basis = times(6, (index) => `SQL: ${index}`.padEnd(606, '가'));
  const reply = replyOf({}, { basis });
  expect(shownText(richView(reply).content)).toContain(basis.join('\n'));
  expect(plainView(reply).files()[0].content).toContain(basis.join('\n\n'));
});

test('only a short first line of a headline is bold', () => {
  const runsOf = (headline) => richView(replyOf({ headline })).content.blocks[0].elements[0].elements;
  expect(runsOf('Stuck\nBecause')).toEqual([
    { type: 'text', text: 'Stuck', style: { bold: true } },
    { type: 'text', text: '\nBecause' },
  ]);
  expect(runsOf('a'.repeat(400))).toEqual([{ type: 'text', text: 'a'.repeat(400) }]);
});

test('any answer fits Slack, and no row is lost', async () => {
  const words = fc
    .tuple(fc.constantFrom('', ' ', '&', '`', '가', '😀', 'a\n'), fc.constantFrom(1, 30, 3_000))
    .map(([piece, count]) => piece.repeat(count));
  const size = fc.constantFrom(0, 1, 3, 25);
  const many = (item) => fc.tuple(size, item).map(([length, value]) => times(length, () => value));
  const table = fc.tuple(words, fc.constantFrom(1, 3, 25), fc.constantFrom(1, 40)).map(([text, width, length]) => ({
    title: text,
    columns: times(width, () => ({ label: text, kind: 'text' })),
    rows: times(length, (row) => times(width, (column) => (column === 0 ? `r${row}r` : column === 1 ? text : null))),
  }));
  const answers = fc.record({
    headline: words,
    paragraphs: many(words),
    code: many(words),
    facts: many(fc.record({ label: words, value: words })),
    tables: many(table),
    series: many(
      fc.record({
        title: words,
        kind: fc.constantFrom('count', 'bytes'),
        points: size.map((length) => hourly(length)),
      }),
    ),
  });
  await fc.assert(
    fc.property(answers, many(words), fc.constantFrom('en', 'ko'), (answer, notices, language) => {
      const links = notices.map((label) => ({ label, url: `https://g.test/${label.slice(0, 200)}` }));
      const reply = replyOf(answer, { notices, links, basis: notices.filter(Boolean), language });
      for (const { content, files } of [richView(reply, 'no_answer'), plainView(reply, 'no_answer')]) {
        const attached = files();
        expect(blocksError(content.blocks)).toBeUndefined();
        expect(Buffer.byteLength(content.text)).toBeLessThanOrEqual(4_000);
        expect(shownText(content).isWellFormed()).toBe(true);
        expect(attached.length).toBeLessThanOrEqual(10);
        const everything = shownText(content) + attached.map((file) => file.content).join();
        const lastRow = `r${(answer.tables[0]?.rows.length ?? 1) - 1}r`;
        expect(everything.split(lastRow).length - 1).toBeGreaterThanOrEqual(answer.tables.length);
      }
    }),
    { seed: 2, numRuns: 25 },
  );
});

describe('a chart', () => {
  const chartBlock = (kind, points, locale) =>
    richView(replyOf({ series: [{ title: 'Traffic', kind, points }] }, locale)).content.blocks[1].chart;

  test('averages neighbouring hours to fit, in the unit of its highest point and the time zone of the asker', () => {
    const { series, axis_config } = chartBlock('bytes', hourly(24, undefined, 750_000_000));
    expect(series[0].data.map(({ value }) => value)).toEqual(times(12, () => 750));
    expect(axis_config).toMatchObject({ x_label: 'A point averages 2 intervals · Asia/Seoul', y_label: 'MB' });
    expect(axis_config.categories.slice(0, 2)).toEqual(['09-14 09:00', '09-14 11:00']);
  });

  test('shows a steady rate as steady, though its last point covers less time', () => {
    const { series } = chartBlock('count', hourly(25, undefined, 7));
    expect(series[0].data.map(({ value }) => value)).toEqual(times(13, () => 7));
  });

  test('keeps both hours when the clocks go back', () => {
    const { axis_config } = chartBlock('count', hourly(2, '2026-11-01T05:00Z'), { timezone: 'America/New_York' });
    expect(axis_config.categories).toEqual(['11-01 01:00', '11-01 01:00#2']);
  });

  test('draws the compared period as a second line, and leaves out a line that has gaps', () => {
    const compared = { title: 'The day before', points: hourly(3, undefined, 5) };
    const series = [
      { title: 'KR', kind: 'percent', points: hourly(3, undefined, 7), compared },
      { title: 'JP', kind: 'percent', points: hourly(2) },
    ];
    const { blocks } = richView(replyOf({ series })).content;
    expect(blocksError(blocks)).toBeUndefined();
    expect(blocks[1].chart).toMatchObject({
      type: 'line',
      series: [
        { name: 'KR', data: times(3, () => ({ value: 7 })) },
        { name: 'KR · The day before', data: times(3, () => ({ value: 5 })) },
      ],
      axis_config: { x_label: '1 with gaps not drawn · Asia/Seoul', y_label: '%' },
    });
  });

  test('becomes a table in plain text', () => {
    const { text } = plainView(replyOf({ series: [{ title: 'Traffic', kind: 'count', points: hourly(1) }] })).content;
    expect(text).toContain('2026-09-14 09:00        1');
  });
});

test('a CSV file opens in a spreadsheet with Korean intact, exact numbers and no formula', () => {
  const rows = [
    ['한글, "값"', -1_234_567],
    ['=1+1', null],
    ['@SUM(A1)', 0],
    ['-2+3', 1],
  ];
  expect(toCsv([{ columns: columns('text', 'bytes'), rows }]).split('\r\n')).toEqual([
    '\uFEFF"text","bytes (B)"',
    '"한글, ""값""",-1234567',
    `"'=1+1",`,
    `"'@SUM(A1)",0`,
    `"'-2+3",1`,
    '',
  ]);
});
