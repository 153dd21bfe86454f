import { createClient } from "../../../../src/client/client.ts";
import { repeatable } from "../../api/repeats.ts";

/** As many as the server takes, so that an unpacked export's index arrives together with its files. */
const FILES_AT_ONCE = 10_000;

/** `fetch` cannot tell how much of a body has gone, and an export can be gigabytes. */
function fetchWithProgress(onProgress: (share: number) => void, signal: AbortSignal): typeof fetch {
  return (url, init) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const request = new XMLHttpRequest();
      request.open("POST", String(url));
      for (const [name, value] of new Headers(init?.headers)) request.setRequestHeader(name, value);
      request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
      request.onload = () => {
        const headers = { "content-type": request.getResponseHeader("content-type") ?? "" };
        resolve(new Response(request.responseText, { status: request.status, headers }));
      };
      request.onerror = () => reject(new TypeError("The upload was cut off."));
      request.onabort = () => reject(signal.reason);
      signal.addEventListener("abort", () => request.abort());
      request.send(init?.body as FormData);
    });
}

export async function upload(
  athleteId: string,
  files: File[],
  { onProgress, signal }: { onProgress(share: number): void; signal: AbortSignal },
): Promise<void> {
  for (let sent = 0; sent < files.length; sent += FILES_AT_ONCE) {
    const batch = files.slice(sent, sent + FILES_AT_ONCE);
    const body = new FormData();
    for (const file of batch) body.append("file", file);
    const fetch = fetchWithProgress((share) => onProgress((sent + share * batch.length) / files.length), signal);
    await repeatable(createClient({ fetch })).call("POST /v1/athletes/{id}/uploads", {
      params: { id: athleteId },
      body,
    });
  }
}

/** What was dropped, with folders opened. Call it during the event: the browser empties the transfer afterwards. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    // An export is known by its folders too.
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return files.flat();
    files.push(...(await Promise.all(some.map(filesUnder))));
  }
}
