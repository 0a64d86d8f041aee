const svg = (width: number, height: number, body: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width / 1.6}" height="${height / 1.6}" viewBox="0 0 ${width} ${height}"
    stroke-linejoin="round" stroke-linecap="round">${body}</svg>`;
const repeat = (count: number, paint: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => paint(index)).join("");
const picture = (body: string): string =>
  svg(320, 400, `<g transform="scale(4)" stroke="#241a17" stroke-width="1.5">${body}</g>`);

/** The ship's drawing is 13.5 squares a side, which a laptop shows whole with large tokens. */
export const SHIP_SIDE = 1620;

const HULL = "M30 400H1160Q1560 410 1610 760Q1560 1110 1160 1120H30Q-10 760 30 400Z";

/** A ship at a dock, from above, with its sail to the north and its hold drawn beside it. */
function ship(): string {
  const wave = (index: number): string =>
    `<path d="M${(index * 397) % SHIP_SIDE} ${(index * 151) % SHIP_SIDE}q25 -16 50 0t50 0" fill="none" stroke="#6fb0c8" stroke-width="5" opacity=".3"/>`;
  const plank = (index: number): string =>
    `<path d="M0 ${400 + index * 44}H1620" stroke="#4a3018" stroke-width="4" opacity=".45"/>`;
  const hold = `x="380" y="1180" width="560" height="430" rx="40"`;
  return svg(
    SHIP_SIDE,
    SHIP_SIDE,
    `<rect width="100%" height="100%" fill="#1d4258"/>${repeat(100, wave)}
    <clipPath id="wood"><path d="${HULL}M980 1200h400v420h-400z"/><rect ${hold}/></clipPath>
    <path d="${HULL}" transform="translate(18 26)" fill="#08141c" opacity=".5"/>
    <g clip-path="url(#wood)"><rect width="1620" height="1620" fill="#8a6238"/>${repeat(28, plank)}
      <rect y="400" width="290" height="720" fill="#3b2414" opacity=".55"/><rect ${hold} fill="#120b06" opacity=".6"/></g>
    <path d="${HULL}" fill="none" stroke="#3b2414" stroke-width="26"/>
    <path d="M570 80Q910 0 1250 80L1200 320Q910 260 620 320Z" fill="#d9cfb4" opacity=".55"/>
    <path d="M550 75H1270M910 75V760" stroke="#3b2414" stroke-width="20"/>
    <circle cx="910" cy="760" r="44" fill="#54371c" stroke="#2a190c" stroke-width="8"/>`,
  );
}

const well = (): string =>
  picture(`<path d="M18 66V28M62 66V28" stroke="#5d3a1c" stroke-width="5"/><path d="M6 32L40 8L74 32Z" fill="#a8483a"/>
    <path d="M40 32V48" stroke="#e9dfa0"/><path d="M34 48H46L44 58H36Z" fill="#8a6238"/>
    <path d="M10 66V88Q40 102 70 88V66Z" fill="#8d8f94"/><ellipse cx="40" cy="66" rx="30" ry="8" fill="#b4b6ba"/>
    <ellipse cx="40" cy="66" rx="22" ry="4.5" fill="#1d4258"/><path d="M10 78Q40 92 70 78M28 74V84M52 74V84M40 85V95" fill="none"/>`);

const oak = (): string =>
  picture(`<path d="M26 96Q36 84 34 54H47Q45 84 56 96Z" fill="#6b4423"/>
    <path d="M16 58Q0 48 10 34Q8 14 28 14Q40 0 54 13Q74 14 71 34Q82 50 64 59Q52 68 40 61Q26 68 16 58Z" fill="#3f7d3a"/>
    <path d="M20 34Q24 22 36 25M46 42Q56 44 60 34M24 48Q30 54 38 49" fill="none" stroke="#86b847" stroke-width="3"/>`);

const cart = (): string =>
  picture(`<path d="M10 54Q10 20 40 20T70 54Z" fill="#e6dcc0"/><path d="M28 54Q28 28 34 21M52 54Q52 28 46 21" fill="none"/>
    <path d="M4 54H76L70 74H10Z" fill="#8a6238"/>
    ${repeat(2, (index) => `<g transform="translate(${22 + index * 36} 78)"><circle r="13" fill="#54371c"/><circle r="9" fill="#c9a877"/><path d="M-9 0H9M0 -9V9"/></g>`)}`);

export const GRIDLESS_ART = Object.entries({ ship, well, oak, cart }).map(
  ([name, paint]) => [`art/${name}.svg`, paint] as const,
);
