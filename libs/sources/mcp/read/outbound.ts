import { randomBytes } from 'node:crypto';
import type { Phrase } from '#libs/base';
import { CONCEALED, createTokenizer, REMOVED } from '#libs/privacy';
import type { ToolCall } from '../catalog/index.ts';
import type { Server } from '../catalog/policy.ts';

const MAX_ARGUMENT_CHARS = 20_000;

/** Why these arguments may not be sent to a server, or undefined if they may. The reason never quotes them. */
export function whyMayNotSend(
  args: ToolCall['arguments'],
  { name, personalData }: Pick<Server, 'personalData'> & { name: string },
  secrets: string[],
): Phrase | undefined {
  const json = JSON.stringify(args);
  if (json.length > MAX_ARGUMENT_CHARS) {
    const limit = MAX_ARGUMENT_CHARS.toLocaleString('en');
    return {
      en: `A tool's arguments may be ${limit} characters long, and these are longer. Nothing was sent.`,
      ko: `도구 인자는 ${limit}자까지 보낼 수 있는데 이를 넘었습니다. 아무것도 보내지 않았습니다.`,
    };
  }

  const tokenizer = createTokenizer(randomBytes(32), name, secrets);
  if (json.match(CONCEALED) || tokenizer.unknownTokens(json).length > 0) {
    return {
      en: `The arguments hold a token for a private value, which means nothing to ${name}. Nothing was sent. Use an id or a code instead.`,
      ko: `인자에 개인정보를 가린 토큰이 있는데 ${name} 서버는 이를 해석할 수 없습니다. 아무것도 보내지 않았습니다. ID나 코드를 사용하세요.`,
    };
  }

  const scanned = JSON.stringify(tokenizer.tokenizeValue(args));
  if (scanned.includes(REMOVED)) {
    return {
      en: `The arguments hold what looks like a secret, and secrets are never sent to an MCP server. Nothing was sent.`,
      ko: `인자에 비밀 값으로 보이는 내용이 있습니다. 비밀 값은 MCP 서버로 보내지 않으며, 아무것도 보내지 않았습니다.`,
    };
  }
  if (personalData || tokenizer.restore(scanned) === scanned) return undefined;
  const setting = `mcp.servers.${name}.personalData: true`;
  return {
    en: `The arguments hold personal data, which ${name} may not receive. Nothing was sent. Leave it out, or have an admin set ${setting} in opsgate.yaml.`,
    ko: `인자에 개인정보가 있는데 ${name} 서버는 개인정보를 받을 수 없습니다. 아무것도 보내지 않았습니다. 개인정보를 빼거나, 관리자가 opsgate.yaml에 ${setting}를 설정해야 합니다.`,
  };
}
