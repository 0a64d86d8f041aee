import type { Fact } from "../../authority/host-view";
import type { Participant } from "../../authority/permission";
import { participantOf, type Fight } from "./fight";

/** Records which user made each host edit that the battle has not followed yet. */
export class Authors {
  private readonly byEdit = new Map<string, string>();
  /** The users who moved the tracker's turn, or added, removed or reordered its rows. */
  private readonly movers = new Set<string>();

  note(unitId: string | null, fact: Fact, userId: string): void {
    this.byEdit.set(`${unitId} ${fact}`, userId);
  }

  noteMove(userId: string): void {
    this.movers.add(userId);
  }

  forgetMoves(): void {
    this.movers.clear();
  }

  /** To be called when the battle has followed everything. */
  forgetAll(): void {
    this.byEdit.clear();
    this.forgetMoves();
  }

  of({ scene }: Fight, unitId: string, fact: Fact): Participant | undefined {
    const user = game.users.get(this.byEdit.get(`${unitId} ${fact}`) ?? "");
    return user && participantOf(user, scene);
  }

  /** Who moved the tracker. Several users in a row count as one unnamed participant with all of their rights. */
  ofMove({ scene }: Fight): Participant | undefined {
    const movers = game.users.filter(({ id }) => this.movers.has(id)).map((user) => participantOf(user, scene));
    if (movers.length < 2) return movers[0];
    const owns = (unitId: string): boolean => movers.some((mover) => mover.owns(unitId));
    return { id: "", name: "", isGM: movers.some(({ isGM }) => isGM), owns };
  }
}
