/** New at each reload, which the window itself need not be. */
const pageOf = ({ window }) => window?.PracticeTable;

/**
 * Lets a test hold up a tab's line to the server, as a frozen tab or a bad network does: nothing is lost or reordered,
 * and the user stays online. Call it before anyone joins. It returns `stall(client, milliseconds, ways)`.
 */
export function stallable(table) {
  const { world, clock } = table;
  const connect = world.connect.bind(world);
  const lines = new WeakMap();

  function gate() {
    const held = [];
    let opensAt = 0;
    const drain = () => {
      if (clock.now < opensAt || held.length === 0) return;
      held.shift()();
      clock.schedule(0, drain, { kind: "message" });
    };
    return {
      pass: (step) => (text) => (clock.now < opensAt || held.length ? held.push(() => step(text)) : step(text)),
      close(milliseconds) {
        opensAt = Math.max(opensAt, clock.now + milliseconds);
        clock.schedule(milliseconds, drain, { kind: "message" });
      },
    };
  }

  world.connect = (name, deliver) => {
    const line = { down: gate(), up: gate() };
    const connection = connect(name, line.down.pass(deliver));
    // A client loads its page just before it connects.
    lines.set(
      table.clients.map(pageOf).find((page) => page && !lines.has(page)),
      line,
    );
    return { receive: line.up.pass(connection.receive), close: line.up.pass(connection.close) };
  };
  return (client, milliseconds, ways = ["up", "down"]) => {
    for (const way of ways) lines.get(pageOf(client))[way].close(milliseconds);
  };
}
