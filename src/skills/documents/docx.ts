import { unzipSync } from "fflate";
import mammoth from "mammoth";
import { UsageError } from "../../run/errors.ts";
import { htmlText } from "./html.ts";
import { maxBytes, tooLarge } from "./limits.ts";
import type { Source } from "./text.ts";

/** A Word document as it reads with its tracked changes accepted. */
export async function docxText({ bytes, label }: Source): Promise<string> {
  try {
    if (markupSize(bytes) > maxBytes) throw tooLarge(`${label}, unpacked,`);
    const { value } = await mammoth.convertToHtml(
      { buffer: bytes },
      {
        styleMap: ["p[style-name='Title'] => h1:fresh"],
        includeEmbeddedStyleMap: false,
        externalFileAccess: false,
        convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
      },
    );
    return htmlText(value);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(
      `${label} is not a valid .docx: it is damaged, or another kind of archive. Save it again from Word.`,
      {
        cause: error,
      },
    );
  }
}

function markupSize(bytes: Buffer): number {
  let size = 0;
  unzipSync(bytes, {
    filter: ({ name, originalSize }): boolean => {
      if (/\.(xml|rels)$/.test(name)) size += originalSize;
      return false;
    },
  });
  return size;
}
