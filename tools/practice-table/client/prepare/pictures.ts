import { NOT_A_PICTURE, PICTURE_TYPES, sizeProblem } from "../../shared/pictures";

/** The largest texture that most graphics cards take. */
const MAX_PIXELS = 8192;

export interface LoadedPicture {
  src: string;
  width: number;
  height: number;
}

/** Reads the size from the header, before anything large is decoded. */
async function measure(file: File): Promise<Omit<LoadedPicture, "src">> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  const loaded = await new Promise<boolean>((resolve) => {
    image.onload = () => resolve(true);
    image.onerror = () => resolve(false);
  });
  URL.revokeObjectURL(image.src);
  const { naturalWidth: width, naturalHeight: height } = image;
  if (Math.max(width, height) > MAX_PIXELS) {
    throw new Error(`It is ${width} by ${height} pixels, and the limit is ${MAX_PIXELS} each way.`);
  }
  const bitmap = loaded && (await createImageBitmap(file).catch(() => undefined));
  if (!bitmap) throw new Error(PICTURE_TYPES.includes(file.type) ? "It is damaged, or not a picture." : NOT_A_PICTURE);
  bitmap.close();
  return { width, height };
}

/** Stores a picture at the table. Throws with the cause if it is refused. */
export async function loadPicture(file: File): Promise<LoadedPicture> {
  try {
    const problem = sizeProblem(file.size);
    if (problem) throw new Error(problem);
    const size = await measure(file);
    const response = await fetch(`pictures${location.search}`, { method: "POST", body: file });
    if (!response.ok) throw new Error(await response.text());
    return { ...size, src: await response.text() };
  } catch (cause) {
    throw new Error(`${file.name} was not loaded. ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}
