/** The game's own MCP server, as `opsgate.yaml` lists it. */
export function gameMcpPolicy(httpPort: number): object {
  const does = { en: 'End a stuck game room', ko: '멈춘 게임 방 종료' };
  const tools = { room_status: 'read', end_room: { class: 'approval', does, highRisk: false } };
  return { servers: { game: { url: `http://127.0.0.1:${httpPort}/mcp`, tools } } };
}
