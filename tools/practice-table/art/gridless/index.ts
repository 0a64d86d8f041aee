const svg = (width: number, height: number, body: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width / 1.6}" height="${height / 1.6}" viewBox="0 0 ${width} ${height}"
    stroke-linejoin="round" stroke-linecap="round">${body}</svg>`;
const repeat = (count: number, paint: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => paint(index)).join("");
const picture = (body: string): string =>
  svg(320, 400, `<g transform="scale(4)" stroke="#241a17" stroke-width="1.5">${body}</g>`);

const HULL = "M90 470H1650Q2150 490 2370 780Q2150 1070 1650 1090H90Q30 780 90 470Z";

/** A ship at a dock, from above, with its sail to the north and its hold drawn beside it. */
function ship(): string {
  const wave = (index: number): string =>
    `<path d="M${(index * 397) % 2400} ${(index * 151) % 1600}q25 -16 50 0t50 0" fill="none" stroke="#6fb0c8" stroke-width="5" opacity=".3"/>`;
  const planks = (top: number, count: number): string =>
    repeat(count, (index) => `<path d="M0 ${top + index * 44}H2400" stroke="#4a3018" stroke-width="4" opacity=".45"/>`);
  return svg(
    2400,
    1680,
    `<rect width="2400" height="1680" fill="#1d4258"/><g transform="translate(0 40)">${repeat(150, wave)}
    <clipPath id="wood"><path d="${HULL}M1560 1200h480v400h-480z"/><rect x="800" y="1130" width="700" height="400" rx="40"/></clipPath>
    <path d="${HULL}" transform="translate(18 26)" fill="#08141c" opacity=".5"/>
    <g clip-path="url(#wood)"><rect width="2400" height="1600" fill="#8a6238"/>${planks(470, 26)}
      <rect x="40" y="470" width="430" height="620" fill="#3b2414" opacity=".55"/>
      <rect x="800" y="1130" width="700" height="400" fill="#120b06" opacity=".6"/></g>
    <path d="${HULL}" fill="none" stroke="#3b2414" stroke-width="26"/>
    <path d="M880 130Q1300 40 1720 130L1660 400Q1300 340 940 400Z" fill="#d9cfb4" opacity=".55"/>
    <path d="M850 125H1750M1300 125V780" stroke="#3b2414" stroke-width="20"/>
    <circle cx="1300" cy="780" r="44" fill="#54371c" stroke="#2a190c" stroke-width="8"/></g>`,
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
