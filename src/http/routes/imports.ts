import type { FastifyRequest } from "fastify";
import { theAthlete } from "../../accounts/access.ts";
import {
  athleteOfImport,
  getImport,
  ImportedFile,
  ImportView,
  listImportedFiles,
  listImports,
  Result,
} from "../../sync/imports/imports.ts";
import { checkUploadSize, type HandedFile, receiveFiles } from "../../sync/imports/receive.ts";
import { syncRefusal } from "../../sync/refusals.ts";
import { listOf, PageQuery, route } from "../route.ts";

const MOST_FILES = 10_000;

export const importRoutes = [
  route({
    method: "POST",
    path: "/v1/athletes/{id}/uploads",
    summary: "Upload workout files or a whole export, as one or more parts named `file`",
    access: { who: "team", of: theAthlete },
    accepts: "multipart/form-data",
    status: 202,
    reply: ImportView,
    async handle({ deps, params, request, response }) {
      try {
        checkUploadSize(Number(request.headers["content-length"] ?? 0));
        return await receiveFiles(deps, params.id, filesIn(request));
      } catch (error) {
        // The rest of the body will never be read, so the connection cannot carry another request.
        response.header("connection", "close");
        throw error;
      }
    },
  }),
  route({
    method: "GET",
    path: "/v1/athletes/{id}/imports",
    summary: "List an athlete's imports of the last 30 days, newest first",
    access: { who: "team", of: theAthlete },
    query: PageQuery,
    reply: listOf(ImportView),
    handle: ({ deps, params, query }) => listImports(deps.db, params.id, query),
  }),
  route({
    method: "GET",
    path: "/v1/imports/{id}",
    summary: "Read an import's progress",
    access: { who: "team", of: athleteOfImport },
    reply: ImportView,
    handle: ({ deps, params }) => getImport(deps.db, params.id),
  }),
  route({
    method: "GET",
    path: "/v1/imports/{id}/files",
    summary: "List what became of each file of an import",
    access: { who: "team", of: athleteOfImport },
    query: PageQuery.extend({ result: Result.optional() }),
    reply: listOf(ImportedFile),
    handle: ({ deps, params, query }) => listImportedFiles(deps.db, params.id, query),
  }),
];

async function* filesIn(request: FastifyRequest): AsyncGenerator<HandedFile> {
  if (!request.isMultipart()) return;
  // The size is checked over all the files together, as they are stored.
  const limits = { fileSize: Number.MAX_SAFE_INTEGER, files: MOST_FILES, parts: MOST_FILES + 10, fields: 10 };
  for await (const part of fromClient(request.files({ limits }))) {
    yield { name: part.filename || "file", content: fromClient(part.file) };
  }
}

/** Whatever goes wrong in reading the body is the sender's to put right, and no fault of this server's. */
async function* fromClient<Item>(body: AsyncIterable<Item>): AsyncGenerator<Item> {
  try {
    yield* body;
  } catch (error) {
    if (error instanceof Error && "statusCode" in error && error.statusCode === 413) {
      throw syncRefusal("tooManyFiles", { most: MOST_FILES });
    }
    throw syncRefusal("uploadCutShort");
  }
}
