export const PICTURE_TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif", "image/avif"];

const MAX_MEGABYTES = 20;

export const NOT_A_PICTURE = "It is not a PNG, JPEG, WebP, GIF or AVIF picture.";

/** Why a file of this many bytes is refused, if it is. */
export function sizeProblem(bytes: number): string | undefined {
  if (bytes === 0) return "It is empty.";
  const megabytes = Math.ceil(bytes / 1e5) / 10;
  return megabytes > MAX_MEGABYTES ? `It is ${megabytes} MB, and the limit is ${MAX_MEGABYTES} MB.` : undefined;
}
