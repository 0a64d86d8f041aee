/** An entry for `encounter.modules`. `play` is sent to the clients as text, so it may use nothing from outside its body. */
export const neighbour = (id, title, version, play, options = {}) => ({
  id,
  title,
  version,
  script: `(${play})(${JSON.stringify(options)});`,
});
