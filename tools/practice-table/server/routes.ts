import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { ART } from "../art";
import { RULE_SETS } from "../encounters/own-world";
import type { Manifest } from "../shared/protocol";
import { sourcesIn } from "../shared/schema";
import { boardPicture } from "./board-picture";
import { fileServer, reply } from "./files";
import { damagedQuestion, landingPage, MAX_TITLE_LENGTH, resetQuestion } from "./landing";
import { modulePaths } from "./manifest";
import { gamePage, gamePath, PREFIX } from "./pages";
import { isGM } from "./permissions";
import { Pictures, type Picture } from "./pictures";
import type { SaveFolder } from "./saves";
import type { World } from "./world";
import { isUnderWay, type Worlds } from "./worlds";

const MAX_FORM_BYTES = 10_000;

interface Site {
  manifest: Manifest;
  moduleRoot: string;
  worlds: Worlds;
  saves: SaveFolder | undefined;
  reloadTabsOf(worldId: string): void;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

const redirect = (response: ServerResponse, location: string): void => void response.writeHead(303, { location }).end();
const gmPath = ({ encounter, users }: World): string => gamePath(encounter.id, String(users.find(isGM)?.name));

/** What the table answers over HTTP. */
export function router(site: Site): Handler {
  const { manifest, worlds, saves } = site;
  const pictures = new Pictures(saves?.path);
  const serveFile = fileServer(manifest, site.moduleRoot);

  function findPicture(path: string): Picture | undefined {
    const { moduleRoot } = site;
    const file = modulePaths(moduleRoot, manifest).find((each) => path === `modules/${manifest.id}/${each}`);
    const svg = file?.endsWith(".svg") ? readFileSync(join(moduleRoot, file), "utf8") : ART.get(path)?.();
    return svg ? { type: "image/svg+xml", bytes: Buffer.from(svg) } : pictures.find(path);
  }

  function discard(world: World): void {
    worlds.discard(world);
    site.reloadTabsOf(world.encounter.id);
    if (saves) pictures.removeUnused(world.encounter.id, saves.texts());
  }

  const createWorld: Handler = async (request, response) => {
    const isSmall = Number(request.headers["content-length"]) <= MAX_FORM_BYTES;
    const form = new URLSearchParams(isSmall ? await text(request) : "");
    const [title, rules] = [form.get("title")?.trim() ?? "", form.get("rules") ?? ""];
    if (title && title.length <= MAX_TITLE_LENGTH && Object.hasOwn(RULE_SETS, rules)) {
      return redirect(response, gmPath(worlds.create(title, rules)));
    }
    reply(response, 400, "text/plain", `A world needs a rule set, and a name of 1 to ${MAX_TITLE_LENGTH} letters.`);
  };

  return (request, response) => {
    const [pathname = "", query] = (request.url ?? "").split("?");
    const search = new URLSearchParams(query);
    const world = worlds.latest(search.get("world") ?? "");
    if (pathname === "/") return reply(response, 200, "text/html", landingPage(manifest, [...worlds.values()], saves));
    if (!pathname.startsWith(PREFIX)) return reply(response, 404, "text/plain", `Files are served under ${PREFIX}.`);
    const path = pathname.slice(PREFIX.length);
    const problem = world && worlds.problemOf(world);
    if (problem && request.method === "POST" && path === "afresh")
      return redirect(response, gmPath(worlds.startAfresh(world)));
    if (problem && ["game", "play", "reset"].includes(path)) {
      const user = world.findUser(search.get("user") ?? "");
      return reply(response, 200, "text/html", damagedQuestion(world, problem, user ? isGM(user) : path !== "game"));
    }
    if (request.method === "POST") {
      if (path === "worlds") return createWorld(request, response);
      if (path === "pictures") return pictures.receive(request, response, world?.encounter.id);
      // The front page may be older than the fight, so it cannot know whether to ask.
      if (path === "reset" && world && isUnderWay(world) && !search.has("confirmed"))
        return reply(response, 200, "text/html", resetQuestion(world));
      if (path === "reset" && world) discard(world);
      if (path === "reset" || path === "afresh") return redirect(response, "/");
      if (path === "play" && world) {
        if (sourcesIn(world.documents, "Combat").length === 0 && world.encounter.opening) discard(world);
        return redirect(response, gmPath(world));
      }
    }
    if (path === "game") {
      if (!world?.findUser(search.get("user") ?? "")) {
        return reply(response, 404, "text/plain", "There is no such encounter or user. The front page lists them.");
      }
      return reply(response, 200, "text/html", gamePage(manifest, search.get("theme") === "light" ? "light" : "dark"));
    }
    if (path === "board.svg" && world) return reply(response, 200, "image/svg+xml", boardPicture(world, findPicture));
    const picture = pictures.find(path);
    if (picture) return void response.writeHead(200, { "content-type": picture.type }).end(picture.bytes);
    serveFile(path, request, response);
  };
}
