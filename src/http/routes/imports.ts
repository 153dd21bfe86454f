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
import { checkUploadSize, receiveFiles } from "../../sync/imports/receive.ts";
import { listOf, PageQuery, route } from "../route.ts";

export const importRoutes = [
  route({
    method: "POST",
    path: "/v1/athletes/{id}/uploads",
    summary: "Upload workout files or a whole export, as one or more parts named `file`",
    access: { who: "team", of: theAthlete },
    costly: "upload",
    accepts: "multipart/form-data",
    status: 202,
    reply: ImportView,
    repeat: "restart",
    async handle({ deps, params, request, upload }) {
      checkUploadSize(Number(request.headers["content-length"] ?? 0));
      return receiveFiles(deps, params.id, upload.files);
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
