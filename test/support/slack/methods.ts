// The Web API methods that the fake Slack answers.
import { blocksError } from './blocks.ts';
import { listedFile } from './files.ts';
import { directChannel, kindOf, shownText, SLACK, type Message, type Workspace } from './workspace.ts';

export type Args = Record<string, string | undefined>;

/** Answered as `ok: false`. */
export class Refusal extends Error {}

export interface Upload {
  name: string;
  length: number;
  content?: Buffer;
}

interface MethodOptions {
  workspace: Workspace;
  scopes: Set<string>;
  uploads: Map<string, Upload>;
  origin: () => string;
  /** Slack tells an app about its own messages too. */
  onPost: (message: Message) => void;
  onEdit: (message: Message) => void;
}

const HISTORY_SCOPES = { channel: 'channels:history', group: 'groups:history', im: 'im:history', mpim: 'mpim:history' };
const READ_SCOPES = { channel: 'channels:read', group: 'groups:read', im: 'im:read', mpim: 'mpim:read' };

const hasRichText = (blocks: unknown[] = []) =>
  blocks.some((block) => (block as { type: string }).type === 'rich_text');

function refuse(error: string, detail?: string): never {
  throw new Refusal(error, { cause: detail });
}

export function createMethods({ workspace, scopes, uploads, origin, onPost, onEdit }: MethodOptions) {
  const need = (scope: string) => scopes.has(scope) || refuse('missing_scope');
  const kind = (channel = '') => kindOf(workspace, channel) ?? refuse('channel_not_found');

  function contentOf({ text = '', blocks: json }: Args) {
    const blocks = json === undefined ? undefined : JSON.parse(json);
    const problem = blocks && blocksError(blocks);
    if (problem) refuse(problem.error, problem.detail);
    if (text === '' && !blocks?.length) refuse('no_text');
    return { text, ...(blocks && { blocks }) };
  }

  function post(message: Omit<Message, 'ts'>) {
    kind(message.channel);
    const posted = workspace.add({ ...message, user: SLACK.botUser, bot_id: SLACK.bot });
    onPost(posted);
    return { channel: posted.channel, ts: posted.ts };
  }

  function ownMessage({ channel, ts }: Args, refusal: string) {
    need('chat:write');
    kind(channel);
    const message = workspace.messages.find((each) => each.channel === channel && each.ts === ts);
    if (message === undefined) refuse('message_not_found');
    return message.bot_id === SLACK.bot ? message : refuse(refusal);
  }

  const remove = (message: Message) => workspace.messages.splice(workspace.messages.indexOf(message), 1);

  function pageOf(messages: Message[], args: Args) {
    need(HISTORY_SCOPES[kind(args.channel)]);
    const { oldest = '0', latest = 'Infinity', inclusive, cursor = '0', limit = '100' } = args;
    const inRange = messages.filter(
      ({ ts }) =>
        (Number(ts) > Number(oldest) && Number(ts) < Number(latest)) ||
        (inclusive === 'true' && [oldest, latest].includes(ts)),
    );
    const end = Number(cursor) + Math.min(Number(limit), 1_000);
    return {
      messages: inRange.slice(Number(cursor), end).map(({ metadata, files, earlier, ...message }) => ({
        ...message,
        edited: earlier && { user: message.user },
        files: files?.map((file) => listedFile(file, origin())),
        metadata: args.include_all_metadata === 'true' ? metadata : undefined,
      })),
      has_more: end < inRange.length,
      response_metadata: { next_cursor: end < inRange.length ? String(end) : '' },
    };
  }

  const methods: Record<string, (args: Args) => object> = {
    'auth.test': () => ({
      team_id: SLACK.team,
      enterprise_id: workspace.organization,
      user_id: SLACK.botUser,
      bot_id: SLACK.bot,
    }),

    'apps.connections.open': () => ({ url: `${origin().replace('http', 'ws')}/link` }),

    'users.info'({ user = '' }) {
      need('users:read');
      return { user: { id: user, team_id: SLACK.team, ...(workspace.users.get(user) ?? refuse('user_not_found')) } };
    },

    'usergroups.users.list'({ usergroup = '' }) {
      need('usergroups:read');
      return { users: workspace.groups.get(usergroup) ?? refuse('no_such_subteam') };
    },

    'conversations.info'({ channel: id = '' }) {
      need(READ_SCOPES[kind(id)]);
      const { isSharedExternally = false, isLeft = false, isArchived = false } = workspace.channels.get(id) ?? {};
      const name = id.slice('C0'.length).toLowerCase();
      const { isPrivate = false, isGroupMessage = false } = workspace.channels.get(id) ?? {};
      return {
        channel: {
          id,
          name,
          is_private: isPrivate || isGroupMessage,
          is_ext_shared: isSharedExternally,
          is_member: !isLeft,
          is_archived: isArchived,
        },
      };
    },

    'conversations.replies'(args) {
      const thread = workspace.thread(args.channel ?? '', args.ts ?? '');
      const page = pageOf(thread, args);
      return thread.length > 0 ? page : refuse('thread_not_found');
    },

    'conversations.history': (args) =>
      pageOf(
        workspace.messages.filter(({ channel, thread_ts }) => channel === args.channel && !thread_ts).reverse(),
        args,
      ),

    'chat.postMessage'(args) {
      need('chat:write');
      const { channel = '', thread_ts, metadata } = args;
      return post({
        channel: workspace.users.has(channel) ? directChannel(channel) : channel,
        thread_ts,
        ...contentOf(args),
        metadata: metadata && JSON.parse(metadata),
      });
    },

    'chat.postEphemeral'(args) {
      need('chat:write');
      const { channel = '', user = '', thread_ts } = args;
      kind(channel);
      if (!workspace.users.has(user)) refuse('user_not_in_channel');
      workspace.ephemerals.push({ channel, user, thread_ts, ...contentOf(args) });
      return {};
    },

    'chat.update'(args) {
      const message = ownMessage(args, 'cant_update_message');
      if (Buffer.byteLength(args.text ?? '') > 4_000) refuse('msg_too_long');
      const content = contentOf(args);
      if (content.blocks && hasRichText(message.blocks) && !hasRichText(content.blocks)) refuse('block_mismatch');
      const earlier = [...(message.earlier ?? []), shownText(message)];
      Object.assign(message, content, { earlier }, args.metadata && { metadata: JSON.parse(args.metadata) });
      onEdit(message);
      return { channel: message.channel, ts: message.ts };
    },

    'chat.delete'(args) {
      remove(ownMessage(args, 'cant_delete_message'));
      return { channel: args.channel, ts: args.ts };
    },

    'files.delete'({ file }) {
      need('files:write');
      const message = workspace.messages.find(({ files }) => files?.some(({ id }) => id === file));
      if (message === undefined) refuse('file_not_found');
      message.files = message.files?.filter(({ id }) => id !== file);
      return {};
    },

    'files.getUploadURLExternal'({ filename, length }) {
      need('files:write');
      if (!filename || !(Number(length) > 0)) refuse('invalid_arguments');
      const id = `F${uploads.size}`;
      uploads.set(id, { name: filename, length: Number(length) });
      return { file_id: id, upload_url: `${origin()}/upload/${id}` };
    },

    'files.completeUploadExternal'({ files: json = '[]', channel_id: channel = '', thread_ts }) {
      need('files:write');
      const listed: { id: string }[] = JSON.parse(json);
      if (listed.length === 0 || listed.length > 10) refuse('invalid_arguments');
      const files = listed.map(({ id }) => {
        const upload = uploads.get(id);
        if (!upload?.content || upload.content.length !== upload.length) refuse('file_not_found');
        return { id, name: upload.name, content: upload.content.toString() };
      });
      post({ channel, thread_ts, text: '', files });
      return { files: listed };
    },
  };

  return (method: string, args: Args, token: string | undefined) => {
    if (token === undefined) refuse('not_authed');
    if (![SLACK.botToken, SLACK.appToken].includes(token)) refuse('invalid_auth');
    if ((token === SLACK.appToken) !== (method === 'apps.connections.open')) refuse('not_allowed_token_type');
    return (methods[method] ?? refuse('unknown_method'))(args);
  };
}
