// The SSL mode, and the other settings of how visitors connect.
import type { z } from 'zod';
import type { Phrase } from '#libs/base';
import { setSetting, setSslMode } from '../../catalog/actions/setting.ts';
import { ifPermitted, type LiveState } from '../live-state.ts';
import { settingPath, settingProcedure, SettingRow } from './setting.ts';

const CONSEQUENCES: Record<z.infer<typeof setSslMode.args>['setting']['value'], Phrase> = {
  off: {
    en: 'Visitors lose HTTPS: all traffic travels unencrypted.',
    ko: 'HTTPS가 꺼져 모든 트래픽이 암호화되지 않은 채 전송됩니다.',
  },
  flexible: {
    en: 'Traffic to the origin travels unencrypted, and an origin that redirects to HTTPS will loop.',
    ko: '오리진 구간이 암호화되지 않으며, 오리진이 HTTPS로 리다이렉트하면 무한 반복됩니다.',
  },
  full: {
    en: 'The origin must serve HTTPS, and its certificate is not checked.',
    ko: '오리진이 HTTPS를 제공해야 하며, 오리진 인증서는 검증하지 않습니다.',
  },
  strict: {
    en: 'Every origin needs a valid certificate, or its visitors get error 526.',
    ko: '모든 오리진에 유효한 인증서가 있어야 하며, 없으면 방문자에게 526 오류가 표시됩니다.',
  },
};

async function automaticMode(live: LiveState, zoneId: string): Promise<Phrase | false> {
  const setting = await ifPermitted(live.get(settingPath(zoneId, 'ssl_automatic_mode')));
  return (
    SettingRow.safeParse(setting).data?.value === 'auto' && {
      en: 'Automatic SSL/TLS is on, so Cloudflare may raise the mode again. To keep it, choose Custom SSL/TLS in the dashboard.',
      ko: '자동 SSL/TLS가 켜져 있어 Cloudflare가 모드를 다시 높일 수 있습니다. 유지하려면 대시보드에서 사용자 지정 SSL/TLS를 선택해 주세요.',
    }
  );
}

export const changeSslMode = settingProcedure({
  action: setSslMode,
  setting: ({ setting }) => ({ id: 'ssl', ...setting }),
  title: (zone) => ({ en: `Set the SSL mode of ${zone}`, ko: `${zone} SSL 모드 변경` }),
  warnings: async ({ zoneId, setting: { value } }, { live }) => [
    CONSEQUENCES[value],
    value !== 'strict' && (await automaticMode(live, zoneId)),
  ],
});

type Setting = z.infer<typeof setSetting.args>['setting'];

const NAMES: Record<Setting['id'], Phrase> = {
  min_tls_version: { en: 'the minimum TLS version', ko: '최소 TLS 버전' },
  always_use_https: { en: 'Always Use HTTPS', ko: '항상 HTTPS 사용' },
  automatic_https_rewrites: { en: 'Automatic HTTPS Rewrites', ko: '자동 HTTPS 재작성' },
  tls_1_3: { en: 'TLS 1.3', ko: 'TLS 1.3' },
  http3: { en: 'HTTP/3', ko: 'HTTP/3' },
};

function consequence({ id, value }: Setting, before: string): Phrase | false {
  if (id === 'min_tls_version') {
    return value > before
      ? {
          en: `Clients that cannot use TLS ${value} can no longer connect.`,
          ko: `TLS ${value} 버전을 쓰지 못하는 클라이언트는 접속할 수 없게 됩니다.`,
        }
      : {
          en: `This lowers the minimum, so TLS ${value} is accepted again.`,
          ko: `최소 버전이 낮아져 TLS ${value} 접속을 다시 허용합니다.`,
        };
  }
  if (id === 'always_use_https') {
    return value === 'on'
      ? {
          en: 'Every http:// request is redirected. An origin that redirects HTTPS to HTTP will loop.',
          ko: '모든 http:// 요청이 리다이렉트됩니다. 오리진이 HTTPS를 HTTP로 리다이렉트하면 무한 반복됩니다.',
        }
      : { en: 'Visitors who come by http:// stay unencrypted.', ko: 'http://로 온 방문자가 암호화 없이 접속합니다.' };
  }
  return (
    id === 'tls_1_3' &&
    value === 'off' && {
      en: 'HTTP/3 and 0-RTT need TLS 1.3, and so does a minimum version of 1.3.',
      ko: 'HTTP/3, 0-RTT, 최소 버전 1.3 설정은 TLS 1.3이 켜져 있어야 동작합니다.',
    }
  );
}

export const changeSetting = settingProcedure({
  action: setSetting,
  setting: ({ setting }) => setting,
  // `zrt` is TLS 1.3 with 0-RTT, which writing `on` would turn off.
  isMet: (present, { setting }) => present === 'zrt' && setting.value === 'on',
  title: (zone, { setting: { id } }) => ({ en: `Set ${NAMES[id].en} of ${zone}`, ko: `${zone} ${NAMES[id].ko} 변경` }),
  warnings: async ({ setting }, { value }) => [consequence(setting, value)],
});
