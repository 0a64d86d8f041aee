import { CONST } from "../../shared/constants";
import { applyChanges, asData, deepClone, expandObject, getProperty, type Data } from "../../shared/data";
import type { Operation } from "../../shared/protocol";
import { EMBEDDED, completeSource, isKind, type Kind, type Source } from "../../shared/schema";
import { session } from "../session";
import { strict } from "../strict";
import { createDocuments, deleteDocuments, updateDocuments, type Options } from "./database";
import type { User } from "./instances";
import { ForcedDeletion } from "./operators";
import { Children, construct, currentUser } from "./registry";

const LEVELS = CONST.DOCUMENT_OWNERSHIP_LEVELS;
type Saved = Promise<ClientDocument | undefined>;

function flagPath(scope: string, key: string): string {
  const { manifest, system, modules } = session();
  if (!["core", "world", ...[manifest, system, ...modules].map(({ id }) => id)].includes(scope)) {
    throw new Error(`Flag scope "${scope}" is not valid or not currently active.`);
  }
  return `flags.${scope}.${key}`;
}

/** Fields marked `declare` here and in subclasses get a getter onto `_source` when the class is registered. */
export class ClientDocument {
  declare static readonly documentName: Kind;
  declare readonly flags: Data;
  _source: Source;
  readonly parent: ClientDocument | null;
  readonly _children: Children = new Children(this);
  readonly documentName: Kind;

  constructor(source: Data, { parent = null }: Options = {}) {
    this.documentName = new.target.documentName;
    // Sources with an id come complete from the world, which goes on changing them in place.
    this._source = source._id ? (source as Source) : completeSource(this.documentName, source);
    this.parent = parent;
  }

  static get implementation(): unknown {
    return this;
  }

  static async create(data: Data, options: Options = {}): Saved {
    return (await this.createDocuments([data], options))[0];
  }

  static createDocuments(data: Data[], options: Options = {}): Promise<ClientDocument[]> {
    return createDocuments(this.documentName, data, options);
  }

  static updateDocuments(updates: Data[], options: Options = {}): Promise<ClientDocument[]> {
    return updateDocuments(this.documentName, updates, options);
  }

  static deleteDocuments(ids: string[], options: Options = {}): Promise<ClientDocument[]> {
    return deleteDocuments(this.documentName, ids, options);
  }

  get id(): string {
    return this._source._id;
  }

  get name(): string {
    return String(this._source.name ?? "");
  }

  get uuid(): string {
    return `${this.parent ? `${this.parent.uuid}.` : ""}${this.documentName}.${this.id}`;
  }

  get isOwner(): boolean {
    return this.testUserPermission(currentUser(), "OWNER");
  }

  getUserLevel(user: User): number {
    if (this.parent) return this.parent.getUserLevel(user);
    const ownership = asData(this._source.ownership);
    return Number(ownership[user.id] ?? ownership.default ?? LEVELS.NONE);
  }

  testUserPermission(user: User, level: keyof typeof LEVELS | number): boolean {
    return user.isGM || this.getUserLevel(user) >= (typeof level === "number" ? level : LEVELS[level]);
  }

  getFlag(scope: string, key: string): unknown {
    return getProperty(this._source, flagPath(scope, key));
  }

  async setFlag(scope: string, key: string, value: unknown): Saved {
    return this.update({ [flagPath(scope, key)]: value });
  }

  async unsetFlag(scope: string, key: string): Saved {
    const path = flagPath(scope, key);
    if (session().generation >= 14) return this.update({ [path]: new ForcedDeletion() });
    return this.update({ [path.replace(/[^.]+$/, "-=$&")]: null });
  }

  async update(changes: Data, options: Options = {}): Saved {
    const { documentName, id, parent } = this;
    return (await updateDocuments(documentName, [{ ...changes, _id: id }], { ...options, parent }))[0];
  }

  async delete(options: Options = {}): Saved {
    return (await deleteDocuments(this.documentName, [this.id], { ...options, parent: this.parent }))[0];
  }

  updateSource(changes: Data): void {
    applyChanges(this._source, expandObject(changes));
  }

  clone(changes: Data = {}, { save = false, keepId = false } = {}): ClientDocument | Saved {
    const { documentName, parent } = this;
    const data = { ...applyChanges(this.toObject(), expandObject(changes)), _id: keepId ? this.id : undefined };
    if (!save) return construct(documentName, completeSource(documentName, data), parent);
    return createDocuments(documentName, [data], { parent, keepId }).then(([copy]) => copy);
  }

  toObject(): Source {
    return deepClone(this._source);
  }

  toJSON(): Source {
    return this.toObject();
  }

  async createEmbeddedDocuments(kind: string, data: Data[], options: Options = {}): Promise<ClientDocument[]> {
    return createDocuments(this.#embedded(kind), data, { ...options, parent: this });
  }

  async updateEmbeddedDocuments(kind: string, updates: Data[], options: Options = {}): Promise<ClientDocument[]> {
    return updateDocuments(this.#embedded(kind), updates, { ...options, parent: this });
  }

  async deleteEmbeddedDocuments(kind: string, ids: string[], options: Options = {}): Promise<ClientDocument[]> {
    return deleteDocuments(this.#embedded(kind), ids, { ...options, parent: this });
  }

  #embedded(kind: string): Kind {
    if (isKind(kind) && EMBEDDED[this.documentName]?.includes(kind)) return kind;
    throw new Error(`The practice table does not offer ${kind} documents within a ${this.documentName}.`);
  }

  _child(kind: Kind, id: string): ClientDocument | undefined {
    return this._children.of(kind).get(id);
  }

  /** On the initiator, before the request. */
  _preCreate(_options: Options): void {}

  /** On the initiator, after the pre-update hook. False drops the update. */
  _preUpdate(_changes: Data, _options: Options): boolean {
    return true;
  }

  /** Whether to send an update that changes no field. */
  _mustSave(_options: Options): boolean {
    return false;
  }

  /** On every client, once this document or one of its children has changed, before any hook. */
  _prepare(_options?: Options): void {}

  /** On every client, after the hooks. */
  _afterSave(_action: Operation["action"], _options: Options, _userId: string): void {}
}
strict("Document", ClientDocument.prototype);
