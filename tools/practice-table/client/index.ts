import { io } from "socket.io-client";
import { boot } from "./boot";
import { notifications } from "./notifications";
import { bench } from "./session";

export { bench, boot };

async function read(path: string): Promise<string> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`Cannot load ${path}: ${response.status} ${response.statusText}.`);
  return response.text();
}

export function openInBrowser(): void {
  const search = new URLSearchParams(location.search);
  const [world, user] = [search.get("world"), search.get("user")];
  const socket = io({
    path: new URL("socket.io", location.href).pathname,
    transports: ["websocket"],
    auth: { world, user },
  });
  let messages = 0;
  socket.onAnyOutgoing((event) => (messages += Number(event === "message"))).on("message", () => messages++);
  bench.roundTrip = () => socket.emitWithAck("roundTrip").then(() => messages);
  const client = boot({
    read,
    send: (text) => socket.send(text),
    isConnected: () => socket.connected,
    runModule: (path) => import(new URL(path, location.href).href),
    // Each tab stands for another person's computer.
    storage: sessionStorage,
    canvas: search.get("canvas") !== "off",
  });
  socket.on("message", client.receive);
  socket.on("reload", () => location.reload());
  socket.io.on("reconnect", () => location.reload());
  socket.once("disconnect", () =>
    notifications.warn("The practice table has stopped.", { permanent: true, console: false }),
  );
  client.ready.then(
    () => (document.title = `${user} | ${document.title}`),
    (error: unknown) => {
      console.error(error);
      notifications.error("The module could not start: {error}", {
        format: { error },
        permanent: true,
        console: false,
      });
    },
  );
}
