import { expect, test } from 'vitest';
import { extractJson, extractProgram } from './extract.ts';

/** Apostrophes stand for backticks, to keep the cases readable. */
const fenced = (reply: string) => reply.replaceAll("'", '`');

test.each([
  "'''js\nreturn 1;\n'''",
  "Here it is:\r\n\r\n''' JavaScript \r\nreturn 1;\r\n'''\r\nDone.",
  "Sure: '''ts\nreturn 1;'''",
  "'''js return 1; ''' should do.",
  "'''js return 1;\n'''",
  "'''\nreturn 1;\n'''",
  "1. Run:\n   '''js title=\"a.js\"\n   return 1;\n   ''' and see.",
  '~~~js\nreturn 1;\n~~~',
  "''''js\nreturn 1;\n''''",
  "'''sql\nselect 1\n'''\n'''js\nreturn 1;\n'''\nIt gives:\n'''js\n{ count: 1 }\n'''",
  "'''js\nreturn 0;\n'''\nOr rather:\n'''js\nreturn 1;\n'''",
  "<think>'''js\nreturn 0;\n</think>'''js\nreturn 1;\n'''",
  "Perhaps '''js\nreturn 0;\n</think>\n\n'''js\nreturn 1;\n'''",
])('finds the program in %j', (reply) => {
  expect(extractProgram(fenced(reply))).toBe('return 1;');
});

test('fences and tags inside a string are part of the program', () => {
  const program = 'const marks = ["```", "</think>"];\nreturn marks;';
  expect(extractProgram(`\`\`\`js\n${program}\n\`\`\``)).toBe(program);
});

test.each([
  'The consumer is stuck. It will return to normal.',
  "'''js\nreturn zones.filter(",
  "'''js\nreturn 0;\n'''\nOr rather:\n'''js\nreturn zones.",
  "'''js\nreturn 0;\n'''js\nreturn zones.",
  "The log says:\n'''\nERROR could not return connection\n'''",
  "'''python\nreturn 1\n'''",
  "'''js\n'''",
  "<think>'''js\nreturn 0;\n'''",
])('finds none in %j', (reply) => {
  expect(extractProgram(fenced(reply))).toBeUndefined();
});

test.each([
  ' {"intent": "read"} ',
  "'''json\n{\"intent\": \"read\"}\n'''",
  'In the form {intent}: {"intent": "read"}. Anything else? }',
  '<think>{"intent": "write"}</think>{"intent": "read"}',
  '{"intent": ...} becomes {"why": "a \\" and a }", "intent": "read"}',
])('finds the JSON in %j', (reply) => {
  expect(extractJson(fenced(reply))).toMatchObject({ intent: 'read' });
});

test.each(['read', '', '{"intent": "re', '{"outer": {"intent": "read"}'])('finds no JSON in %j', (reply) => {
  expect(extractJson(reply)).toBeUndefined();
});
