import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useAction } from './client/action.ts';
import { ApiError, call, keepSession } from './client/api.ts';
import { Brand, Note } from './components/marks.tsx';
import { viewHref } from './browser/route.ts';
import { say } from './browser/locale.ts';

const BAD_KEY = say(
  'That key is not valid. It may have been revoked.',
  '유효하지 않은 키입니다. 폐기된 키일 수 있습니다.',
);
const BAD_LINK = say('That link has expired or was already used.', '만료되었거나 이미 사용한 링크입니다.');

async function signIn(secret: string, refusal: string): Promise<void> {
  // A key copied from a shell or a .env file may still have its quotes. It must be ASCII, because it goes in a header.
  const given = secret.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (!/^[!-~]+$/.test(given)) throw new ApiError(401, refusal);
  const { token } = await call<{ token: string }>('POST', '/session', { token: given }).catch((error: ApiError) => {
    throw error.status === 401 ? new ApiError(401, refusal) : error;
  });
  keepSession(token);
}

export function SignIn({ code }: { code: string | undefined }): VNode {
  const [key, setKey] = useState('');
  const { isBusy, error, run } = useAction();

  useEffect(() => {
    if (code) run(() => signIn(code, BAD_LINK).finally(() => location.replace(viewHref(''))));
  }, [code]);

  function submit(event: Event): void {
    event.preventDefault();
    run(() => signIn(key, BAD_KEY));
  }

  return (
    <main class="sign-in">
      <form class="panel" onSubmit={submit}>
        <Brand />
        <h1>{say('Sign in', '로그인')}</h1>
        {error && <Note tone="bad">{error.message}</Note>}
        <label>
          {say('API key', 'API 키')}
          <input
            type="password"
            placeholder="opsg_…"
            autocomplete="current-password"
            required
            autofocus
            onInput={(event) => setKey(event.currentTarget.value)}
          />
        </label>
        <button class="button primary" disabled={isBusy}>
          {say('Sign in', '로그인')}
        </button>
        <p class="quiet">
          {say('Or print a sign-in link in a terminal:', '터미널에서 로그인 링크를 받을 수도 있습니다:')}{' '}
          <code>opsgate console</code>
        </p>
      </form>
    </main>
  );
}
