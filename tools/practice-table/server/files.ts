import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import sirv from "sirv";
import { ART } from "../art";
import type { Manifest } from "../shared/protocol";
import { modulePaths, PROJECT_ROOT } from "./manifest";

export function reply(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body);
}

const packageFolder = (file: string): string => dirname(createRequire(import.meta.url).resolve(file));

/** `serves` takes a path below `prefix`, spelled as in the address. */
type Mount = [prefix: string, folder: string, serves: (path: string) => boolean];

const isPlainPath = (path: string): boolean => /^[\w-][\w.-]*(\/[\w-][\w.-]*)*$/.test(path);

/** Serves the module, the table's own files and its libraries, by their path below the route prefix. */
export function fileServer(manifest: Manifest, moduleRoot: string) {
  // The module's root is usually a checkout. The list is made afresh, since `npm run dev` may add a template.
  const isModuleFile = (path: string): boolean => modulePaths(moduleRoot, manifest).map(encodeURI).includes(path);
  const folders: Mount[] = [
    [`modules/${manifest.id}/`, moduleRoot, isModuleFile],
    ["pixi/", join(packageFolder("pixi.js"), "../dist"), isPlainPath],
    ["handlebars/", packageFolder("handlebars/dist/handlebars.min.js"), isPlainPath],
    ["fontawesome/", packageFolder("@fortawesome/fontawesome-free/package.json"), isPlainPath],
    ["", join(PROJECT_ROOT, "dist/practice-table"), (path) => path === "client.js" || path === "table.css"],
  ];
  const mounts = folders.map(([prefix, folder, serves]) => ({
    prefix,
    serves,
    send: sirv(folder, { dev: true, etag: true }),
  }));

  return (path: string, request: IncomingMessage, response: ServerResponse): void => {
    const notFound = (): void => reply(response, 404, "text/plain", `The practice table has no file "${path}".`);
    const picture = ART.get(path);
    if (picture) return reply(response, 200, "image/svg+xml", picture());
    const mount = mounts.find(({ prefix }) => path.startsWith(prefix));
    const file = path.slice(mount?.prefix.length);
    if (!mount?.serves(file)) return notFound();
    request.url = `/${file}`;
    // HTTP lets a server ignore ranges. No file here needs them, and sirv throws on some and misreads others.
    delete request.headers.range;
    mount.send(request, response, notFound);
  };
}
