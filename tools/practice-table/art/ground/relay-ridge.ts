type Square = [column: number, row: number];

export const COLUMNS = 14;
export const ROWS = 12;
// prettier-ignore
export const ROCKS: Square[] = [[6, 0], [6, 1], [7, 1], [7, 2], [6, 9], [7, 9], [7, 10], [2, 1], [11, 10]];

/** The same scatter on every load. */
const scatter = (index: number, salt: number): number => Math.abs(Math.sin(index * 12.9898 + salt) * 43758.5453) % 1;

function rock([column, row]: Square, index: number): string {
  const corners = Array.from({ length: 8 }, (_, corner) => {
    const [angle, radius] = [(corner * Math.PI) / 4, 40 + 14 * scatter(index * 8 + corner, 1)];
    return `${Math.round(radius * Math.cos(angle))},${Math.round(radius * Math.sin(angle))}`;
  }).join(" ");
  return `<g transform="translate(${column * 100 + 50} ${row * 100 + 50})">
    <polygon points="${corners}" transform="translate(8 10)" opacity=".35"/><polygon points="${corners}" fill="#a08a72"/>
    <polygon points="${corners}" transform="translate(-6 -7) scale(.6)" fill="#c9b598"/></g>`;
}

function patch(_: unknown, index: number): string {
  const [x, y] = [scatter(index, 2) * COLUMNS * 100, scatter(index, 3) * ROWS * 100].map(Math.round);
  const size = Math.round(index < 24 ? 70 + 130 * scatter(index, 4) : 3 + 7 * scatter(index, 4));
  const fill = index % 2 ? "#2f2a22" : "#b79c72";
  return `<ellipse cx="${x}" cy="${y}" rx="${size}" ry="${size * 0.6}" fill="${fill}" opacity="${index < 24 ? 0.1 : 0.3}"/>`;
}

/** Dry ground, a track through a gap in a ridge, and a relay station in the gap. */
export function relayRidge(): string {
  const track = "M-20 720Q330 760 560 620T1420 470";
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${COLUMNS * 100}" height="${ROWS * 100}">
    <rect width="100%" height="100%" fill="#5f5240"/>${Array.from({ length: 170 }, patch).join("")}
    <g fill="none"><path d="${track}" stroke="#7a694f" stroke-width="96"/><path d="${track}" stroke="#66573f" stroke-width="46"/>
    <path d="${track}" stroke="#7a694f" stroke-width="26"/></g>${ROCKS.map(rock).join("")}
    <g transform="translate(750 450)" stroke="#2a2f38" stroke-width="4"><rect x="-42" y="-42" width="84" height="84" rx="10" fill="#707b89"/>
    <circle r="29" fill="#c4ccd6"/><path d="M0 0L20-20M0 0L-27-8M0 0L8 27"/><circle r="7" fill="#e2574c"/></g>
  </svg>`;
}
