import type { Vocabulary } from '../phrasing.ts';

/** Applications and what watches them. A question about any of these is a read, whichever source answers it. */
export const systems: Vocabulary = {
  'system store': `db, database, databases, sql, mysql, postgres, table, tables, row, rows, outbox, redis, stream, streams, queue, queues, dead letter, dlq, 디비, 데이터베이스,
    테이블, 행, 아웃박스, 레디스, 스트림, 큐, 데드레터`,
  system: `query, queries, transaction, transactions, connection, connections, pool, consumer, consumers, kafka, server, servers, service, services, app, api, backend, pod, pods,
    container, instance, cluster, job, jobs, batch, deploy, deployment, release, websocket, session, sessions, user, users, customer, customers, player, players, order, orders,
    payment, payments, checkout, login, logins, signup, signups, room, rooms, game, games, message, messages, prometheus, grafana, loki, tempo, jvm, thread, threads, 쿼리, 트랜잭션, 커넥션,
    컨슈머, 서버, 서비스, 앱, 백엔드, 파드, 인스턴스, 배치, 배포, 웹소켓, 세션, 유저, 사용자, 회원, 고객, 플레이어, 참가자, 주문, 결제, 로그인, 가입, 방, 게임, 메시지, 메세지, 스레드, 쓰레드`,
  'system measure': `metric, metrics, latency, throughput, p50, p90, p95, p99, cpu, memory, heap, gc, disk, uptime, lag, backlog, trace, traces, span, spans, stack trace, alert, alerts,
    response time, rps, qps, tps, duration, 메트릭, 지표, 레이턴시, 응답 (시간|속도), 처리량, 메모리, 힙, 디스크, 사용률, 동접, 동시 접속, 트레이스, 스팬, 알람, 부하`,
  'log measure': 'log, logs, history, 로그, 기록, 내역, 이력, 히스토리',
  'error measure': 'error, errors, 에러, 오류',
  symptom: `stuck, slow, slower, sluggish, laggy, lagging, down, broken, failing, failed, fails, failure, failures, crash, crashed, crashing, hang, hangs, hanging, frozen, freezes,
    timeout, timeouts, (timing|timed|times) out, spike, spiked, spiking, surge, outage, exception, exceptions, unreachable, disconnected, disconnecting, dropping, piling up, backed up, wrong, weird,
    problem, problems, issues, complaining, keeps, not (working|loading|starting|responding|resolving|showing|updating), (not|fails to) (load|start|join|connect|reach|work|open|log in),
    느려, 느린, 느리, 느림, 느립, 멈춰, 멈췄, 멈춤, 멈춘, 먹통, 장애, 실패, 지연, 타임아웃, 끊겨, 끊기, 끊김, 끊어, 튕겨, 튕기, 튕김, 밀려, 밀린, 밀리, 쌓여, 쌓인, 쌓였, 쌓이, 죽었, 죽어, 터졌, 터져, 깨져, 깨지, 급증,
    급감, 튀었, 이상 (해|한|하), 문제, 예외, 제보, 렉, 안 (돼|됨|되|된다|됩니다|떠|뜨|열려|열리|와|나와|들어가|넘어가|보여요|먹)`,
  secret: `(api|access|auth|bearer|ci|cloudflare|cf) (token|tokens|key|keys), secret, secrets, password, passwords, credentials, private key, (api|액세스|인증) (토큰|키), 시크릿, 비밀번호,
    비번, 개인 키, 비밀 키`,
  access: 'member, members, admin access, super admin, administrator, permission, permissions, billing, subscription, invoice, credit card, 멤버, 권한, 관리자, 요금제, 청구, 결제 수단, 구독',
};
