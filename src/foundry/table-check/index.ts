import { ownModeOf } from "../neighbours";

/** What the table check reports on. Other windows show users and settings too, so this does not wait for its screen. */
export function watchTable(refresh: () => void): void {
  for (const kind of ["Setting", "Wall", "Level"]) {
    // The types are those of version 13, which has no levels.
    for (const change of ["create", "update", "delete"]) Hooks.on(`${change}${kind}` as "updateWall", refresh);
  }
  Hooks.on("createUser", refresh);
  Hooks.on("deleteUser", refresh);
  Hooks.on("updateUser", (_user, changes) => "role" in changes && refresh());
  Hooks.on("updateToken", (_token, changes) => ownModeOf(changes) !== undefined && refresh());
}
