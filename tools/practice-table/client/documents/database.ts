import { diffChanges, expandObject, type Data } from "../../shared/data";
import { applyOperation } from "../../shared/operations";
import type { Operation, ServerMessage } from "../../shared/protocol";
import { completeSource, validateFields, type Kind, type Source } from "../../shared/schema";
import { Hooks } from "../hooks";
import { notifications } from "../notifications";
import { send, session } from "../session";
import type { ClientDocument } from "./instances";
import { toOperators, toSpecialKeys } from "./operators";
import { construct, fromUuidSync, world } from "./registry";

type Parent = ClientDocument | null;
export type Options = Data & { parent?: Parent };

const pending = new Map<number, { resolve(documents: ClientDocument[]): void; reject(error: Error): void }>();
let lastRequest = 0;

/** The table's own interface follows saves through these, after the module's hooks have run. */
export const saveListeners: ((operation: Operation, documents: ClientDocument[]) => void)[] = [];

function lookUp(kind: Kind, parent: Parent, id: unknown): ClientDocument {
  const document = parent ? parent._child(kind, String(id)) : world.of(kind).get(String(id));
  if (!document) throw new Error(`${kind} "${String(id)}" does not exist!`);
  return document;
}

async function request(
  action: Operation["action"],
  kind: Kind,
  entries: Source[],
  all: Options,
): Promise<ClientDocument[]> {
  if (!entries.length) return [];
  const { parent, ...options } = all;
  const operation = { action, kind, parentUuid: parent?.uuid ?? null, entries, options };
  lastRequest += 1;
  send({ type: "operation", request: lastRequest, operation });
  return new Promise((resolve, reject) => pending.set(lastRequest, { resolve, reject }));
}

const allowed = (hook: string, options: Options, ...args: unknown[]): boolean =>
  !!options.noHook || Hooks.call(hook, ...args, options, session().userId);

export async function createDocuments(kind: Kind, data: Data[], given: Options): Promise<ClientDocument[]> {
  const options = { ...given };
  const sources: Source[] = [];
  for (const entry of data) {
    const source = completeSource(kind, { ...entry, _id: options.keepId ? entry._id : undefined });
    const document = construct(kind, source, options.parent ?? null);
    document._preCreate(options);
    validateFields(kind, source, session().generation);
    if (allowed(`preCreate${kind}`, options, document, entry)) sources.push(source);
  }
  return request("create", kind, sources, options);
}

export async function updateDocuments(kind: Kind, updates: Data[], given: Options): Promise<ClientDocument[]> {
  const options = { diff: true, ...given };
  const entries: Source[] = [];
  // Foundry's pre-update steps are asynchronous, so no hook has run by the time `update` returns its promise.
  await Promise.resolve();
  for (const update of updates) {
    const document = lookUp(kind, options.parent ?? null, update._id);
    const asked = expandObject(update);
    if (!allowed(`preUpdate${kind}`, options, document, asked) || !document._preUpdate(asked, options)) continue;
    const { _id, ...changes } = toSpecialKeys(asked);
    validateFields(kind, changes, session().generation);
    const diff = options.diff ? diffChanges(document._source, changes) : changes;
    if (Object.keys(diff).length || document._mustSave(options)) entries.push({ ...diff, _id: document.id });
  }
  return request("update", kind, entries, options);
}

export async function deleteDocuments(kind: Kind, ids: string[], given: Options): Promise<ClientDocument[]> {
  const options = { ...given };
  const entries = ids
    .filter((id) => allowed(`preDelete${kind}`, options, lookUp(kind, options.parent ?? null, id)))
    .map((_id) => ({ _id }));
  return request("delete", kind, entries, options);
}

export function receiveFailure({ request, reason }: ServerMessage & { type: "failure" }): void {
  notifications.error(reason, { console: false });
  pending.get(request)?.reject(new Error(reason));
  pending.delete(request);
}

export function receiveOperation({ request = 0, operation, userId }: ServerMessage & { type: "operation" }): void {
  const { action, kind, entries } = operation;
  const parent = fromUuidSync(operation.parentUuid);
  const options = { ...operation.options, action, parent };
  const find = (): ClientDocument[] => entries.map(({ _id }) => lookUp(kind, parent, _id));

  const existing = action === "create" ? undefined : find();
  applyOperation(session().documents, operation);
  const children = parent?._children ?? world;
  if (action === "create") children.extend(kind);
  if (action === "delete") children.sync(kind);
  parent?._prepare();
  const documents = existing ?? find();
  for (const document of documents) document._prepare(options);

  for (const [index, document] of documents.entries()) {
    const entry = entries[index] ?? {};
    const changed = action === "update" ? [session().generation >= 14 ? toOperators(entry) : entry] : [];
    Hooks.callAll(`${action}${kind}`, document, ...changed, options, userId);
  }
  for (const document of documents) document._afterSave(action, options, userId);
  for (const listener of saveListeners) listener(operation, documents);
  pending.get(request)?.resolve(documents);
  pending.delete(request);
}
