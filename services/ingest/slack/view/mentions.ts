// The only place that writes a mention. Every other text is escaped, or stands where Slack parses nothing.
import type { Content } from '../posts/posts.ts';

/** More mentions than this would bury the message. A user group counts as one. */
const MAX_MENTIONS = 20;

/** Begins a message with a mention of each member and user group. The ids come from the policy, never from a message. */
export function withMentions(content: Content, ids: string[] = []): Content {
  if (ids.length === 0) return content;
  const mentions = ids
    .slice(0, MAX_MENTIONS)
    .map((id) => (id.startsWith('S') ? `<!subteam^${id}>` : `<@${id}>`))
    .join(' ');
  const section = { type: 'section', text: { type: 'mrkdwn', text: mentions, verbatim: true } } as const;
  // Slack shows `text` only when there are no blocks.
  return {
    text: `${mentions}\n${content.text}`,
    blocks: content.blocks.length > 0 ? [section, ...content.blocks] : [],
  };
}
