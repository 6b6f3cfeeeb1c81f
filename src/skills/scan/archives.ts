import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";

/** A link has no data. */
type Member = { name: string; data?: Buffer };

const block: number = 512;

/** The files of a zip, tar or gzip, taken from what is `left`. Nothing for one that is broken, locked or too large. */
export function unpack(bytes: Buffer, left: { bytes: number; files: number }): Member[] | undefined {
  const spend = (size: number): true => {
    left.bytes -= size;
    if (left.bytes < 0 || --left.files < 0) throw new RangeError("The archive is too large.");
    return true;
  };
  try {
    if (bytes.toString("latin1", 0, 2) === "PK") {
      const files = unzipSync(bytes, { filter: ({ size, originalSize }) => spend(Math.max(size, originalSize)) });
      const members = Object.entries(files).map(([name, data]) => ({ name, data: Buffer.from(data) }));
      return members.length > 0 ? members : undefined;
    }
    if (bytes.toString("hex", 0, 2) !== "1f8b") return untar(bytes, spend);
    // Charged first, so that many streams that overflow cannot each cost the whole allowance.
    const allowed = left.bytes;
    left.bytes = 0;
    const data = gunzipSync(bytes, { maxOutputLength: allowed });
    left.bytes = allowed - data.length;
    return untar(data, spend) ?? [{ name: "contents", data }];
  } catch {
    return undefined;
  }
}

function untar(bytes: Buffer, spend: (size: number) => void): Member[] | undefined {
  const field = (from: number, length: number): string =>
    bytes.toString("utf8", from, from + length).split("\0", 1)[0] ?? "";
  if (field(257, 5) !== "ustar") return undefined;
  const members: Member[] = [];
  for (let at = 0; at < bytes.length; at += block) {
    const name = field(at, 100);
    if (!name) continue;
    const size = Number.parseInt(field(at + 124, 12), 8);
    if (!(size >= 0)) throw new RangeError("The archive is broken.");
    spend(0);
    const type = field(at + 156, 1);
    if (type === "1" || type === "2") members.push({ name });
    // The other types are folders and attributes, which are not unpacked as files.
    else if (!/[5xgLK]/.test(type)) members.push({ name, data: bytes.subarray(at + block, at + block + size) });
    at += Math.ceil(size / block) * block;
  }
  return members;
}
