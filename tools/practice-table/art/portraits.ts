interface Portrait {
  ring: string;
  sky: string;
  figure: string;
}

const shape = (fill: string, path: string): string => `<path fill="${fill}" d="${path}"/>`;
const line = (stroke: string, width: number, path: string): string =>
  `<path fill="none" stroke="${stroke}" stroke-width="${width}" d="${path}"/>`;
const shoulders = (cloth: string): string => shape(cloth, "M10 100Q12 74 38 69H62Q88 74 90 100Z");
const face = (skin: string): string =>
  shape(skin, "M34 44Q34 27 50 27T66 44Q66 70 50 72Q34 70 34 44Z") +
  line("#241a17", 3.4, "M43 49v1.5M57 49v1.5") +
  line("#7a3f33", 1.5, "M45 62q5 3 10 0");

const GOLD = "#e0b955";

export const PORTRAITS = {
  fighter: {
    ring: GOLD,
    sky: "#4d7fb8",
    figure:
      shoulders("#9aa6b2") +
      shape("#b5382f", "M38 70H62L66 100H34Z") +
      face("#eebd96") +
      shape("#d1402f", "M46 22Q46 6 68 11Q57 14 55 24Z") +
      shape("#cbd5de", "M29 66V42Q29 19 50 19T71 42V66L61 60V44H53L52 55H48L47 44H39V60Z") +
      line(GOLD, 3, "M31 39H69"),
  },
  cleric: {
    ring: GOLD,
    sky: "#d9a441",
    figure:
      `<circle cx="50" cy="42" r="27" fill="#fff3c4" stroke="none" opacity=".7"/>` +
      shoulders("#f1ead8") +
      face("#a9714b") +
      shape("#e6e2dc", "M34 52Q38 60 44 58H56Q62 60 66 52Q68 78 50 84Q32 78 34 52Z") +
      line("#7a3f33", 1.5, "M46 63h8") +
      line("#e6e2dc", 2.6, "M39 44l7-1M54 43l7 1") +
      line(GOLD, 4, "M30 75l3 22M70 75l-3 22"),
  },
  wizard: {
    ring: GOLD,
    sky: "#7c63c4",
    figure:
      shoulders("#34307d") +
      shape("#e9e4f2", "M31 38H69Q76 62 70 82L58 68H42L30 82Q24 62 31 38Z") +
      face("#f3cfb2") +
      shape("#3f3a99", "M17 42Q26 35 35 33Q42 10 66 9Q58 18 65 33Q75 35 83 42Q50 48 17 42Z") +
      line(GOLD, 3, "M36 33Q50 37 64 33"),
  },
  rogue: {
    ring: GOLD,
    sky: "#4a9c9a",
    figure:
      shoulders("#39333f") +
      shape("#4b4455", "M50 13Q76 26 75 60Q70 76 50 80Q30 76 25 60Q24 26 50 13Z") +
      face("#dba67c") +
      shape("#4b4455", "M31 48Q32 24 50 22Q68 24 69 48Q60 37 50 36Q40 37 31 48Z") +
      shape("#a8323e", "M33 55Q50 52 67 55Q66 72 50 80Q34 72 33 55Z"),
  },
  ranger: {
    ring: GOLD,
    sky: "#86b06a",
    figure:
      line("#5d3a1c", 3.5, "M76 20Q94 50 78 88") +
      shoulders("#2f5d3a") +
      shape("#b4521f", "M31 40Q30 24 50 24T69 40Q72 62 66 70H40L34 92Q24 70 31 40Z") +
      face("#f0c49f") +
      shape("#2f6b40", "M26 43Q34 17 56 18Q68 24 74 41Q50 33 26 43Z") +
      shape("#f4ead0", "M58 30Q62 14 77 13Q74 27 58 30Z") +
      line("#6b4423", 5, "M64 72L42 100"),
  },
  goblin: {
    ring: "#c8473a",
    sky: "#6b3b2e",
    figure:
      shoulders("#54402b") +
      shape("#6f9e3a", "M34 42Q20 38 9 30Q12 56 33 58ZM66 42Q80 38 91 30Q88 56 67 58Z") +
      shape("#86b847", "M29 46Q28 24 50 24T71 46Q72 68 50 77Q28 68 29 46Z") +
      shape("#3a2a20", "M42 26L45 13L50 22L56 12L58 26Q50 30 42 26Z") +
      shape("#ffe14d", "M35 42L47 47Q39 54 35 42ZM65 42L53 47Q61 54 65 42Z") +
      line("#241a17", 2.2, "M41 45v3M59 45v3M33 39l14 6M67 39l-14 6") +
      shape("#6f9e3a", "M50 47L45 57H55Z") +
      shape("#42150f", "M36 59Q50 66 64 59Q59 71 50 71T36 59Z") +
      `<path fill="#fff8e0" stroke="none" d="M39 61l3 6 3-4ZM61 61l-3 6-3-4Z"/>`,
  },
  harpy: {
    ring: "#c8473a",
    sky: "#7fa6c4",
    figure:
      shape("#6a5140", "M38 74Q8 70 6 24Q16 34 20 46Q22 34 20 24Q36 44 40 62Z") +
      shape("#6a5140", "M62 74Q92 70 94 24Q84 34 80 46Q78 34 80 24Q64 44 60 62Z") +
      shoulders("#8a6c52") +
      shape("#2c2430", "M28 62Q24 22 50 20T72 62L66 74L60 60H40L34 74Z") +
      face("#cdb9a6") +
      shape("#2c2430", "M32 46Q32 22 50 22T68 46Q58 32 50 42Q42 32 32 46Z") +
      shape("#e0b955", "M50 51L46 57L50 62L54 57Z"),
  },
  stranger: {
    ring: "#a9a9b2",
    sky: "#5b5b68",
    figure: shoulders("#2c2c35") + shape("#2c2c35", "M33 44Q33 24 50 24T67 44Q67 70 50 72Q33 70 33 44Z"),
  },
} satisfies Record<string, Portrait>;

export function portrait({ ring, sky, figure }: Portrait): string {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128" viewBox="0 0 100 100">
    <radialGradient id="shade" cy=".35" r=".7"><stop offset=".45" stop-opacity="0"/><stop offset="1" stop-opacity=".45"/></radialGradient>
    <clipPath id="disc"><circle cx="50" cy="50" r="44"/></clipPath>
    <circle cx="50" cy="50" r="49" fill="#17120f"/><circle cx="50" cy="50" r="44" fill="${sky}"/>
    <g clip-path="url(#disc)" stroke="#241a17" stroke-width="1.3" stroke-linejoin="round" stroke-linecap="round">${figure}</g>
    <circle cx="50" cy="50" r="45" fill="url(#shade)" stroke="${ring}" stroke-width="4.5"/>
  </svg>`;
}
