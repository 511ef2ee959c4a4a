// Finds the program or the JSON in a model's reply, among its reasoning, prose and code fences.

const TAG = 'think|thinking|thought|reasoning';
/** Matches the reasoning blocks that start a reply. An unclosed block runs to the end: the model never answered. */
const OPENED = new RegExp(String.raw`^(?:\s*(?:<(${TAG})>[^]*?(?:</\1>|$)|\[THINK\][^]*?(?:\[/THINK\]|$)))+`, 'i');
/** Some chat templates put the opening tag in the prompt, so that the reply holds only the closing one. */
const UNOPENED = new RegExp(String.raw`^[^]*?(?:\n</(?:${TAG})>|</(?:${TAG})>(?=\r?\n))`, 'i');

/** Removes the model's reasoning from a reply, because it holds drafts that the model went on to reject. */
export function withoutReasoning(text: string): string {
  return text.replace(OPENED.test(text) ? OPENED : UNOPENED, '').trim();
}

interface Block {
  language: string;
  body: string;
}

/** Matches the opening of a code fence. Either the line ends there, or a language and code follow on that line. */
const OPENING =
  /(?<![`~])(`{3,}|~{3,})(?:[ \t]*([\w+-]*)(?:[ :{][^\n`;()=]{0,40}|[ ]\w+="[^"\n]*")?\n|(js|javascript|json)[ \t])/gi;

/** Returns the fenced code blocks in a reply, or undefined when a fence is left open. */
function fencedBlocks(reply: string): Block[] | undefined {
  const text = `${reply.replaceAll('\r\n', '\n')}\n`;
  const opening = new RegExp(OPENING);
  const blocks: Block[] = [];
  for (let open = opening.exec(text); open; open = opening.exec(text)) {
    const [, fence = '', language = '', inlineLanguage] = open;
    const marks = `(?<!${fence.charAt(0)})${fence}+`;
    // Backticks in the middle of a line are part of a string in the code.
    const closing = new RegExp(inlineLanguage ? marks : `^[ \\t]*${marks}(?!\\w)|${marks}[ \\t]*$`, 'gm');
    closing.lastIndex = opening.lastIndex;
    const close = closing.exec(text);
    if (!close) return undefined;
    blocks.push({
      language: (inlineLanguage ?? language).toLowerCase(),
      body: text.slice(opening.lastIndex, close.index).trim(),
    });
    opening.lastIndex = closing.lastIndex;
  }
  return blocks;
}

const JAVASCRIPT = /^(?:m?js|jsx|javascript|node(?:js)?|ts|typescript)$/;
/** Matches code that returns or awaits something. A program does so, while quoted logs and sample output do not. */
const ACTS = /(?:^|[;{][ \t]*)[ \t]{0,40}(?:return\b|await |async[ (]|(?:const|let|var) [^\n=]{1,80}= await )/m;

/** The program in a reply, or undefined when the reply is prose. If there are several programs, the last is taken. */
export function extractProgram(reply: string): string | undefined {
  const blocks = fencedBlocks(withoutReasoning(reply)) ?? [];
  const labelled = blocks.filter(({ language, body }) => JAVASCRIPT.test(language) && body !== '');
  const candidates = labelled.length > 0 ? labelled : blocks.filter(({ language }) => language === '');
  return (candidates.findLast(({ body }) => ACTS.test(body)) ?? labelled.at(-1))?.body;
}

/** The JSON in a reply, whether alone, fenced or an object amid prose. Undefined when there is none. */
export function extractJson(reply: string): unknown {
  const text = withoutReasoning(reply);
  for (const candidate of [text, ...(fencedBlocks(text) ?? []).map(({ body }) => body), ...objectsIn(text)]) {
    try {
      return JSON.parse(candidate);
    } catch {
      continue;
    }
  }
  return undefined;
}

/** Finds the outermost `{…}` spans that start as a JSON object does, with a quoted key. */
function objectsIn(text: string): string[] {
  const objects: string[] = [];
  let start = 0;
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (depth === 0) {
      if (character === '{' && /^\s*"/.test(text.slice(index + 1, index + 40))) [start, depth] = [index, 1];
    } else if (inString && character === '\\') index++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === '{') depth++;
    else if (!inString && character === '}' && --depth === 0) objects.push(text.slice(start, index + 1));
  }
  return objects;
}
