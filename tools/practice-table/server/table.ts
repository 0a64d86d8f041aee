import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { Server, type Socket } from "socket.io";
import { ENCOUNTERS } from "../encounters";
import type { Encounter } from "../encounters/encounter";
import type { Generation } from "../shared/protocol";
import { fileServer, reply } from "./files";
import { PROJECT_ROOT, readManifest } from "./manifest";
import { PREFIX, gamePage, landingPage } from "./pages";
import { SaveFolder } from "./saves";
import { World } from "./world";

export interface TableOptions {
  /** 0 takes any free port. */
  port?: number;
  moduleRoot?: string;
  generation?: Generation;
  encounters?: Encounter[];
  /** The folder that the worlds are saved in. Without one, nothing outlasts the table. */
  data?: string;
}

export interface Table {
  url: string;
  worlds: Map<string, World>;
  saves: SaveFolder | undefined;
  /** Has every open tab load the module again. The worlds stay as they are. */
  reloadTabs(): void;
  close(): Promise<void>;
}

const ADDRESS = "127.0.0.1";

/** Nobody logs in, so pages of other sites must not reach the table through the user's browser. */
function isLocal({ headers: { host = "", origin } }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && (!origin || origin === `http://${host}`);
}

function join(socket: Socket, worlds: Map<string, World>): void {
  const { world: id, user } = socket.handshake.auth;
  const world = worlds.get(id);
  if (!world?.findUser(user)) return void socket.disconnect();
  const connection = world.connect(user, (text) => socket.send(text));
  void socket.join(id);
  socket.on("disconnect", connection.close);
  socket.on("message", (text: string) => {
    try {
      connection.receive(text);
    } catch {
      socket.disconnect();
    }
  });
}

export async function startTable(options: TableOptions = {}): Promise<Table> {
  const { port = 0, moduleRoot = PROJECT_ROOT, generation = 13, encounters = ENCOUNTERS, data } = options;
  if (generation !== 13 && generation !== 14) throw new Error("The Foundry generation must be 13 or 14.");
  const manifest = readManifest(moduleRoot);
  const saves = data === undefined ? undefined : new SaveFolder(data, manifest, generation);
  const open = (encounter: Encounter): World => saves?.open(encounter) ?? new World(encounter, manifest, generation);
  const worlds = new Map(encounters.map((encounter) => [encounter.id, open(encounter)]));
  const serveFile = fileServer(manifest, moduleRoot);

  function reset(world: World): void {
    const encounter = encounters.find(({ id }) => id === world.encounter.id) ?? world.encounter;
    // Its tabs may still send a change before they reload.
    world.beforeSave = () => {
      throw new Error("The world has been reset.");
    };
    saves?.forget(encounter);
    worlds.set(encounter.id, open(encounter));
    sockets.to(encounter.id).emit("reload");
  }

  function route(request: IncomingMessage, response: ServerResponse): void {
    const [pathname = "", query] = (request.url ?? "").split("?");
    const search = new URLSearchParams(query);
    const world = worlds.get(search.get("world") ?? "");
    if (!isLocal(request)) return reply(response, 403, "text/plain", "The practice table serves this machine only.");
    if (pathname === "/") return reply(response, 200, "text/html", landingPage(manifest, [...worlds.values()], saves));
    if (!pathname.startsWith(PREFIX)) return reply(response, 404, "text/plain", `Files are served under ${PREFIX}.`);
    const path = pathname.slice(PREFIX.length);
    if (path === "game") {
      if (!world?.findUser(search.get("user") ?? "")) {
        return reply(response, 404, "text/plain", "There is no such encounter or user. The front page lists them.");
      }
      return reply(response, 200, "text/html", gamePage(manifest, search.get("theme") === "light" ? "light" : "dark"));
    }
    if (path === "reset" && world && request.method === "POST") {
      reset(world);
      return void response.writeHead(303, { location: "/" }).end();
    }
    serveFile(path, request, response);
  }

  const server = createServer((request, response) => {
    try {
      route(request, response);
    } catch (error) {
      // A build can take a file away in mid-request.
      console.error(error);
      response.destroy();
    }
  });
  const sockets = new Server(server, {
    path: `${PREFIX}socket.io`,
    transports: ["websocket"],
    maxHttpBufferSize: 1e8,
    pingTimeout: 600_000,
    allowRequest: (request, answer) => answer(null, isLocal(request)),
  });
  sockets.on("connection", (socket) => join(socket, worlds));
  try {
    await once(server.listen(port, ADDRESS), "listening");
  } catch (cause) {
    const busy = cause instanceof Error && "code" in cause && cause.code === "EADDRINUSE";
    const problem = busy ? "is already in use" : `cannot be opened (${String(cause)})`;
    throw new Error(`Port ${port} ${problem}. Set PORT to another.`, { cause });
  }
  const address = server.address();
  return {
    url: `http://${ADDRESS}:${typeof address === "object" ? address?.port : port}`,
    worlds,
    saves,
    reloadTabs: () => void sockets.emit("reload"),
    close: async () => {
      const closed = sockets.close();
      server.closeAllConnections();
      await closed;
    },
  };
}
