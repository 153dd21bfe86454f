import { hash } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import {
  type CompletedPart,
  type ListObjectVersionsCommandInput,
  type ListObjectVersionsOutput,
  NoSuchKey,
  type ObjectVersion,
  paginateListObjectsV2,
  S3,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import { AWS_HTTP, type AwsAccess, limitStalls } from "../aws.ts";
import { type Blobs, checkedKey, checkedPrefix, isKey } from "./blobs.ts";

const PART_BYTES = 8 * 1024 * 1024;

/** Forbidden, or not something that this store does. MinIO calls the deletion of a locked version an invalid request. */
function isNotAllowed(error: unknown): boolean {
  if (!(error instanceof S3ServiceException)) return false;
  return error.name === "InvalidRequest" || [403, 405, 501].includes(error.$metadata.httpStatusCode ?? 0);
}

type Version = Pick<ObjectVersion, "Key" | "VersionId">;

export interface S3Place extends AwsAccess {
  bucket: string;
  /** Of a compatible store. */
  endpoint?: string | undefined;
  onVersionsKept?(): void;
}

/** Needs only the calls and checksums that compatible stores have too. */
export function s3Blobs(
  { bucket: Bucket, onVersionsKept, ...access }: S3Place,
  patienceMs?: number,
): Blobs & { close(): void } {
  const s3 = new S3({
    ...access,
    forcePathStyle: access.endpoint !== undefined,
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: AWS_HTTP,
  });
  limitStalls(s3, patienceMs);
  const at = (key: string): { Bucket: string; Key: string } => ({ Bucket, Key: checkedKey(key) });

  async function putWhole(key: string, content: Uint8Array): Promise<void> {
    await s3.putObject({ ...at(key), ...checksummed(content) });
  }

  /** Holds one part in memory at a time. Content that fits in one takes a single request. */
  async function putInParts(key: string, content: Readable): Promise<void> {
    const Parts: CompletedPart[] = [];
    let UploadId: string | undefined;
    try {
      for await (const part of partsOf(content)) {
        if (UploadId === undefined && part.length < PART_BYTES) return await putWhole(key, part);
        if (part.length === 0) break;
        UploadId ??= (await s3.createMultipartUpload(at(key))).UploadId;
        const PartNumber = Parts.length + 1;
        const { ETag } = await s3.uploadPart({ ...at(key), UploadId, PartNumber, ...checksummed(part) });
        Parts.push({ PartNumber, ETag });
      }
      await s3.completeMultipartUpload({ ...at(key), UploadId, MultipartUpload: { Parts } });
    } catch (error) {
      // The first error is the one to report, and the bucket's lifecycle rule clears what this cannot.
      if (UploadId !== undefined) await s3.abortMultipartUpload({ ...at(key), UploadId }).catch(() => {});
      throw error;
    }
  }

  async function stream(key: string): Promise<Readable | null> {
    try {
      // Under Node, the body is always a Readable.
      return (await s3.getObject(at(key))).Body as Readable;
    } catch (error) {
      if (error instanceof NoSuchKey) return null;
      throw error;
    }
  }

  /** Not all are blobs: a console makes one for each folder, and a copied data directory brings its leftovers. */
  async function* objectsUnder(Prefix: string): AsyncGenerator<string> {
    for await (const page of paginateListObjectsV2({ client: s3 }, { Bucket, Prefix })) {
      yield* (page.Contents ?? []).flatMap(({ Key }) => Key ?? []);
    }
  }

  async function* versionsUnder(Prefix: string): AsyncGenerator<Version> {
    for (let from: Partial<ListObjectVersionsCommandInput> | false = {}; from; ) {
      const page: ListObjectVersionsOutput = await s3.listObjectVersions({ ...from, Bucket, Prefix });
      yield* [...(page.Versions ?? []), ...(page.DeleteMarkers ?? [])];
      from = page.IsTruncated === true && { KeyMarker: page.NextKeyMarker, VersionIdMarker: page.NextVersionIdMarker };
    }
  }

  /** With versioning on, a deletion only hides an object. Returns false if the store has no versions, or guards them. */
  async function purge(prefix: string, wanted: (version: Version) => boolean): Promise<boolean> {
    try {
      // Listed first, since a page begins at a version, which must still be there.
      const versions: Version[] = await Readable.from(versionsUnder(prefix)).filter(wanted).toArray();
      const drop = async ({ Key, VersionId }: Version): Promise<void> =>
        void (await s3.deleteObject({ Bucket, Key, VersionId }));
      await Readable.from(versions).forEach(drop, { concurrency: 16 });
      return true;
    } catch (error) {
      if (isNotAllowed(error)) return false;
      throw error;
    }
  }

  async function remove(Key: string): Promise<void> {
    const { DeleteMarker } = await s3.deleteObject({ Bucket, Key });
    if (DeleteMarker && !(await purge(Key, (version) => version.Key === Key))) onVersionsKept?.();
  }

  return {
    put: (key, content) => (content instanceof Uint8Array ? putWhole(key, content) : putInParts(key, content)),
    async get(key) {
      const body = await stream(key);
      return body && buffer(body);
    },
    stream,
    async *list(prefix) {
      for await (const name of objectsUnder(checkedPrefix(prefix))) if (isKey(name)) yield name;
    },
    delete: async (key) => remove(checkedKey(key)),
    async deleteAll(prefix) {
      await Readable.from(objectsUnder(checkedKey(prefix))).forEach(remove, { concurrency: 16 });
      // What an earlier deletion only hid is in no ordinary listing.
      await purge(prefix, () => true);
    },
    close: () => s3.destroy(),
  };
}

function checksummed(Body: Uint8Array): { Body: Uint8Array; ContentMD5: string } {
  return { Body, ContentMD5: hash("md5", Body, "base64") };
}

/** Parts of exactly `PART_BYTES`, as some stores require, and then the rest, which may be empty. */
async function* partsOf(content: Readable): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of content) {
    const piece: Buffer = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
    held.push(piece);
    bytes += piece.length;
    if (bytes < PART_BYTES) continue;
    let rest = Buffer.concat(held);
    for (; rest.length >= PART_BYTES; rest = rest.subarray(PART_BYTES)) yield rest.subarray(0, PART_BYTES);
    [held, bytes] = [[rest], rest.length];
  }
  yield Buffer.concat(held);
}
