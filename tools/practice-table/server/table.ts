import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { Server, type Socket } from "socket.io";
import { ENCOUNTERS } from "../encounters";
import type { Encounter } from "../encounters/encounter";
import type { Generation } from "../shared/protocol";
import { causeOf } from "./disk";
import { reply } from "./files";
import { PROJECT_ROOT, readManifest } from "./manifest";
import { PREFIX } from "./pages";
import { router } from "./routes";
import { SaveFolder } from "./saves";
import type { World } from "./world";
import { Worlds } from "./worlds";

export interface TableOptions {
  /** 0 takes any free port. */
  port?: number;
  moduleRoot?: string;
  generation?: Generation;
  encounters?: Encounter[];
  /** The folder that the worlds are saved in. Without one, nothing outlasts the table. */
  data?: string;
  /** Lets browsers keep the files for good, which is right only while nothing is built again. */
  isCached?: boolean;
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

/** Opening a game saves changes, so another origin's link or script may open only the front page. */
function isForeignVisit({ url, headers }: IncomingMessage): boolean {
  return url !== "/" && ["same-site", "cross-site"].includes(String(headers["sec-fetch-site"]));
}

const isFile = ({ url = "" }: IncomingMessage): boolean => /^[^?]*\.\w+$/.test(url);

function join(socket: Socket, worlds: Worlds): void {
  const { world: id, user } = socket.handshake.auth;
  const world = worlds.get(id);
  if (!world?.findUser(user) || worlds.problemOf(world)) return void socket.disconnect();
  const connection = world.connect(user, (text) => socket.send(text));
  void socket.join(id);
  socket.on("disconnect", connection.close);
  socket.on("roundTrip", (answer: unknown) => typeof answer === "function" && answer());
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
  const worlds = new Worlds(encounters, manifest, generation, saves);
  const route = router({ manifest, moduleRoot, worlds, saves, reloadTabsOf: (id) => sockets.to(id).emit("reload") });

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isLocal(request)) return reply(response, 403, "text/plain", "The practice table serves this machine only.");
    response.setHeader("content-security-policy", "frame-ancestors 'none'");
    if (isForeignVisit(request)) return void response.writeHead(303, { location: "/" }).end();
    if (options.isCached && isFile(request)) response.setHeader("cache-control", "max-age=86400, immutable");
    try {
      await route(request, response);
    } catch (error) {
      // A build can take a file away in mid-request, and a disk can be full.
      console.error(error);
      if (response.headersSent) response.destroy();
      else reply(response, 500, "text/plain", causeOf(error));
    }
  }

  const server = createServer((request, response) => void respond(request, response));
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
      for (const world of worlds.values()) saves?.compact(world);
    },
  };
}
