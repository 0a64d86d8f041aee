import { Markup, markup } from "../shared/html";
import type { Manifest } from "../shared/protocol";
import { sourcesIn } from "../shared/schema";
import { asData } from "../shared/data";
import { stylesOf } from "./manifest";
import { isGM } from "./permissions";
import type { SaveFolder } from "./saves";
import type { World } from "./world";

/** Foundry can be served under a route prefix. The table always is, so that a path with a leading slash fails. */
export const PREFIX = "/table/";

export const gamePath = (world: string, user: string): string =>
  `${PREFIX}game?${new URLSearchParams({ world, user })}`;

function page(title: string, bodyClass: string, head: Markup | null, body: Markup | null): string {
  return markup`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title}</title>
  <link rel="icon" href="${PREFIX}art/fighter.svg">
  <style>
    @layer icons, core, modules;
    @import url("${PREFIX}fontawesome/css/all.min.css") layer(icons);
    @import url("${PREFIX}table.css");
  </style>
  ${head}
</head>
<body class="${bodyClass}">${body}</body>
</html>`.text;
}

export function gamePage(manifest: Manifest, theme: "dark" | "light"): string {
  const imports = stylesOf(manifest).map(
    (path) => new Markup(`@import url("${encodeURI(`modules/${manifest.id}/${path}`)}") layer(modules);`),
  );
  const scripts = ["pixi/pixi.min.js", "handlebars/handlebars.min.js", "socket.io/socket.io.min.js", "client.js"];
  const head = markup`<style>${imports}</style>
    ${scripts.map((path) => markup`<script defer src="${path}"></script>`)}
    <script type="module">PracticeTable.openInBrowser();</script>`;
  return page(`${manifest.title}: practice table`, `vtt game theme-${theme}`, head, null);
}

function encounterCard({ encounter, users, documents }: World, problem: string | undefined): Markup {
  const map = asData(sourcesIn(documents, "Scene")[0]?.background).src;
  const links = users.map(
    (user) => markup`<a class="button ${isGM(user) && "bright"}" target="_blank"
      href="${gamePath(encounter.id, String(user.name))}">
      <i class="fa-solid ${isGM(user) ? "fa-crown" : "fa-user"}" aria-hidden="true"></i>Open as ${user.name}</a>`,
  );
  return markup`<section class="encounter" aria-labelledby="${encounter.id}">
    ${map ? markup`<img src="${PREFIX}${map}" alt="">` : markup`<div class="no-map"></div>`}
    <div>
      <h2 id="${encounter.id}">${encounter.title}</h2>
      <p>${encounter.description}</p>
      ${problem && markup`<p role="alert"><strong>${problem}</strong></p>`}
      <form method="post" action="${PREFIX}reset?${new URLSearchParams({ world: encounter.id })}">
        ${links}<button><i class="fa-solid fa-rotate-left" aria-hidden="true"></i>Reset</button>
      </form>
    </div>
  </section>`;
}

export function landingPage(manifest: Manifest, worlds: World[], saves: SaveFolder | undefined): string {
  const body = markup`<main>
    <p class="practice-mark">Practice table: this is not Foundry</p>
    <h1>${manifest.title}</h1>
    <p>Open an encounter as the GM, then as a player in another tab. Keep the GM's tab open while you play.
      ${saves ? `Every change is saved in ${saves.path}.` : "Nothing is saved when the table stops."}</p>
    ${worlds.map((world) => encounterCard(world, saves?.problems.get(world.encounter.id)))}
  </main>`;
  return page(`${manifest.title}: practice table`, "landing theme-dark", null, body);
}
