import { GAME_POLICY, startGame } from '#demo';
import { startRedis } from './servers.ts';

/** The demo's game on a Redis of its own. Give `env` and `policy` to `startSystem`. */
export async function startTestGame(options: Omit<Parameters<typeof startGame>[0], 'streamsUrl'> = {}) {
  const redis = await startRedis();
  const game = await startGame({ ...options, streamsUrl: redis.url });
  return Object.assign(game, {
    env: game.variables,
    policy: GAME_POLICY,
    async stop() {
      await game.close();
      await redis.stop();
    },
  });
}
