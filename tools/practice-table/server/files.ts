import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import sirv from "sirv";
import { ART } from "../art";
import { PROJECT_ROOT } from "./manifest";

export function reply(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body);
}

const packageFolder = (file: string): string => dirname(createRequire(import.meta.url).resolve(file));

/** Serves the module, the table's own files and its libraries, by their path below the route prefix. */
export function fileServer(moduleId: string, moduleRoot: string) {
  const folders: [string, string][] = [
    [`modules/${moduleId}/`, moduleRoot],
    ["pixi/", join(packageFolder("pixi.js"), "../dist")],
    ["handlebars/", packageFolder("handlebars/dist/handlebars.min.js")],
    ["fontawesome/", packageFolder("@fortawesome/fontawesome-free/package.json")],
    ["", join(PROJECT_ROOT, "dist/practice-table")],
  ];
  const mounts = folders.map(([prefix, folder]) => ({ prefix, serve: sirv(folder, { dev: true, etag: true }) }));

  return (path: string, request: IncomingMessage, response: ServerResponse): void => {
    const notFound = (): void => reply(response, 404, "text/plain", `The practice table has no file "${path}".`);
    const picture = ART.get(path);
    if (picture) return reply(response, 200, "image/svg+xml", picture());
    const mount = mounts.find(({ prefix }) => path.startsWith(prefix));
    // The module's root is usually a checkout, whose dot files are nobody's business.
    if (!mount || /(^|[/\\]|%2f|%5c)(\.|%2e)/i.test(path)) return notFound();
    request.url = `/${path.slice(mount.prefix.length)}`;
    mount.serve(request, response, notFound);
  };
}
