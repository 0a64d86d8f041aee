import type { Data } from "../../shared/data";
import { isKind, sourcesIn, type Kind, type Source } from "../../shared/schema";
import { session } from "../session";
import { Collection } from "./collection";
import type { ClientDocument, Instances, User } from "./instances";

type DocumentClass = new (source: Data, context: { parent: ClientDocument | null }) => ClientDocument;

/** Filled at start-up, so that the document classes need not import one another. */
export const classes = new Map<Kind, DocumentClass>();

export function construct(kind: Kind, source: Source, parent: ClientDocument | null): ClientDocument {
  const Class = classes.get(kind);
  if (!Class) throw new Error(`No class is registered for ${kind}.`);
  return new Class(source, { parent });
}

/** The documents that wrap the sources held by the world or by one parent. */
export class Children {
  readonly #collections = new Map<Kind, Collection<ClientDocument>>();

  constructor(readonly parent: ClientDocument | null) {}

  of<K extends Kind>(kind: K): Collection<Instances[K]> {
    // `sync` builds each collection from the class registered for its kind.
    return (this.#collections.get(kind) ?? this.sync(kind)) as unknown as Collection<Instances[K]>;
  }

  /** Follows the sources after some were appended, at a cost that does not grow with the chat log. */
  extend(kind: Kind): void {
    const collection = this.#collections.get(kind);
    if (!collection) return;
    for (const source of this.#sources(kind).slice(collection.size)) {
      collection.set(source._id, construct(kind, source, this.parent));
    }
  }

  #sources(kind: Kind): Source[] {
    return sourcesIn(this.parent?._source ?? session().documents, kind);
  }

  /** Follows the sources after some were removed or replaced. */
  sync(kind: Kind): Collection<ClientDocument> {
    const collection = this.#collections.get(kind) ?? new Collection<ClientDocument>();
    this.#collections.set(kind, collection);
    const documents = this.#sources(kind).map((source) =>
      Object.assign(collection.get(source._id) ?? construct(kind, source, this.parent), { _source: source }),
    );
    collection.clear();
    for (const document of documents) collection.set(document.id, document);
    return collection;
  }
}

export const world = new Children(null);

export function currentUser(): User {
  const user = world.of("User").get(session().userId);
  if (!user) throw new Error("This user has been deleted.");
  return user;
}

export function fromUuidSync(uuid: string | null): ClientDocument | null {
  let found: ClientDocument | undefined;
  for (const [, kind = "", id = ""] of (uuid ?? "").matchAll(/([^.]+)\.([^.]+)/g)) {
    if (!isKind(kind)) return null;
    found = found ? found._child(kind, id) : world.of(kind).get(id);
    if (!found) return null;
  }
  return found ?? null;
}
