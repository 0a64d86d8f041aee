const WIDTH = 2400;
const HEIGHT = 1600;

const roadAt = (x: number): number => 830 + 130 * Math.sin(x / 430 + 0.4) - x * 0.02;

/** A clearing painted in dabs. It uses no SVG filter, since those take seconds to draw without a graphics card. */
export function forestRoad(): string {
  let seed = 11;
  const between = (low: number, high: number): number => {
    seed = (seed * 48271) % 2147483647;
    return low + ((high - low) * seed) / 2147483647;
  };
  const repeat = (count: number, paint: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => paint(index)).join("");
  const tint = (hue: number, saturation: number, light: number): string =>
    `hsl(${Math.round(hue + between(-9, 9))},${saturation}%,${Math.round(light + between(-4, 4))}%)`;
  const dab = (x: number, y: number, size: number, fill: string, opacity: number, flatness = 0.6): string =>
    `<ellipse rx="${Math.round(size)}" ry="${Math.round(size * flatness)}" fill="${fill}" opacity="${opacity}"
      transform="translate(${Math.round(x)} ${Math.round(y)}) rotate(${Math.round(between(-30, 30))})"/>`;
  const anywhere = (): [number, number] => [between(0, WIDTH), between(0, HEIGHT)];
  const onRoad = (spread: number): [number, number] => {
    const x = between(-40, WIDTH + 40);
    return [x, roadAt(x) + between(-spread, spread)];
  };

  const rock = (x: number, y: number, size: number): string =>
    dab(x + size * 0.25, y + size * 0.3, size * 1.1, "#1c2414", 0.4, 0.75) +
    dab(x, y, size, tint(50, 7, 42), 1, 0.75) +
    dab(x - size * 0.2, y - size * 0.2, size * 0.6, tint(50, 9, 56), 0.9);
  const tree = (x: number, y: number, size: number): string => {
    const hue = between(85, 135);
    const leaves = (count: number, reach: number, light: number, shift: number): string =>
      repeat(count, (index) => {
        const [angle, distance] = [index * 2.4, size * reach * Math.sqrt((index + 1) / count)];
        const [leafX, leafY] = [x - shift + Math.cos(angle) * distance, y - shift + Math.sin(angle) * distance];
        return dab(leafX, leafY, size * between(0.35, 0.5) * reach, tint(hue - shift, 36, light), 0.85, 0.85);
      });
    const shadow = dab(x + 28, y + 34, size * 1.15, "#0d170c", 0.35, 0.9);
    return shadow + leaves(14, 0.8, 16, 0) + leaves(12, 0.58, 23, 10) + leaves(9, 0.36, 31, 22);
  };

  return `<svg xmlns="http://www.w3.org/2000/svg" width="1500" height="1000" viewBox="0 0 ${WIDTH} ${HEIGHT}">
    <radialGradient id="dusk" r=".72"><stop offset=".5" stop-opacity="0"/><stop offset="1" stop-color="#050d08" stop-opacity=".55"/></radialGradient>
    <rect width="${WIDTH}" height="${HEIGHT}" fill="#55703a"/>
    ${repeat(140, () => dab(...anywhere(), between(90, 220), tint(82, 34, between(26, 42)), 0.2))}
    ${repeat(700, () => dab(...anywhere(), between(14, 46), tint(80, 38, between(26, 44)), 0.28, 0.35))}
    ${repeat(260, () => dab(...onRoad(135), between(50, 100), tint(48, 28, 36), 0.25))}
    ${repeat(420, () => dab(...onRoad(90), between(30, 80), tint(36, 30, 46), 0.35, 0.45))}
    ${repeat(160, () => dab(...onRoad(85), between(4, 11), tint(36, 16, between(30, 62)), 0.7))}
    ${repeat(130, (index) => dab(...anywhere(), between(3, 6), index % 3 ? "#e9dfa0" : "#d8b4dc", 0.7, 1))}
    ${repeat(16, (index) => rock(between(100, WIDTH - 100), index % 2 ? between(240, 480) : between(1150, 1380), between(14, 40)))}
    ${repeat(44, (index) => tree((index >> 1) * 115 + between(-30, 30), (index % 2) * HEIGHT + between(-110, 110), between(95, 150)))}
    ${repeat(12, (index) => tree((index % 2) * WIDTH + between(-70, 70), (index % 4 < 2 ? 200 : 1200) + between(0, 240), between(90, 140)))}
    <rect width="${WIDTH}" height="${HEIGHT}" fill="url(#dusk)"/>
  </svg>`;
}
