import type { RequestListener } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer, type CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Room } from '../story/tables.ts';

export interface Rooms {
  all(): Room[];
  end(room: Room): Promise<void>;
}

const inputSchema = z.object({ joinCode: z.string().trim().toUpperCase().describe('Such as A4BX') });

/** Serves the game's admin tools over MCP. Only a caller with the write token is offered `end_room`. */
export function serveRoomTools(rooms: Rooms, tokens: { read: string; write: string }): RequestListener {
  const handlers = new Map(
    Object.entries(tokens).map(([kind, token]) => [
      `Bearer ${token}`,
      toNodeHandler(createMcpHandler(() => toolsFor(rooms, kind === 'write'))),
    ]),
  );
  return (request, response) => {
    const handle = handlers.get(request.headers.authorization ?? '');
    if (handle) void handle(request, response);
    else response.writeHead(401).end();
  };
}

function toolsFor(rooms: Rooms, mayWrite: boolean): McpServer {
  const server = new McpServer({ name: 'game-admin', version: '1' });

  function findRoom(joinCode: string): Room {
    const room = rooms.all().find(({ join_code }) => join_code === joinCode);
    if (!room) throw new Error(`There is no room ${joinCode}`);
    return room;
  }

  server.registerTool('room_status', { description: 'The state of one room.', inputSchema }, ({ joinCode }) =>
    roomStatus(findRoom(joinCode)),
  );
  if (!mayWrite) return server;

  const description = 'Moves a room to DONE and lets its players go. No scores are saved.';
  server.registerTool('end_room', { description, inputSchema }, async ({ joinCode }) => {
    const room = findRoom(joinCode);
    if (room.state !== 'DONE') await rooms.end(room);
    return roomStatus(room);
  });
  return server;
}

function roomStatus({ join_code: joinCode, state, updated_at }: Room): CallToolResult {
  const status = { joinCode, state, since: updated_at.toISOString() };
  return { content: [{ type: 'text', text: `Room ${joinCode} is ${state}.` }], structuredContent: status };
}
