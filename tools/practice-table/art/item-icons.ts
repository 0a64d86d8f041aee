const ICONS = {
  blade: ["#6b7686", "M6 18 18 6M18 6v4M18 6h-4M6 13l5 5M5 19l2-2"],
  bow: ["#5f7d45", "M7 4q14 2 13 13L7 4M5 19 16 8M5 19h3M5 19v-3"],
  flame: ["#b5502d", "M12 4c1 5 5 6 5 11a5 5 0 0 1-10 0c0-2 1-3 2-4 1 2 3 0 3-7"],
  star: ["#6a55a8", "M12 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2z"],
  moon: ["#3d4a8c", "M18 15A7 7 0 1 1 10 5a7 7 0 0 0 8 10z"],
  spiral: ["#96701a", "M12 12a2 2 0 0 1 4 0 4 4 0 0 1-9 0 6 6 0 0 1 12-2"],
  "closed-eye": ["#5a5f6b", "M4 10q8 8 16 0M7 13l-2 3M12 14v4M17 13l2 3"],
  net: ["#6e4f34", "M9 5v14M15 5v14M5 9h14M5 15h14"],
  drop: ["#3f7a2a", "M12 4c2 4 5 7 5 11a5 5 0 0 1-10 0c0-4 3-7 5-11z"],
  heart: ["#2f8567", "M12 19 5 12a4 4 0 0 1 7-4 4 4 0 0 1 7 4z"],
};

export type Icon = keyof typeof ICONS;

export const ITEM_ART = Object.entries(ICONS).map(
  ([name, [color, path]]) =>
    [
      `art/${name}.svg`,
      (): string =>
        `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" fill="${color}"/><path d="${path}" fill="none" stroke="#fff" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/></svg>`,
    ] as const,
);
