import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { lapwing, serveProcess } from "../testing/process.ts";
import { scratchDirectory } from "../testing/storage.ts";

it("prints the package's version", async () => {
  const { version } = JSON.parse(readFileSync(join(import.meta.dirname, "../../package.json"), "utf8"));
  expect(await lapwing(["--version"], {}).ended).toMatchObject({ code: 0, stdout: `${version}\n` });
});

it("takes an empty setting as unset, and says what to do about a busy port", async () => {
  const env = { LAPWING_DATA_DIR: scratchDirectory(), LAPWING_ROLE: "" };
  const { port } = new URL((await serveProcess(env)).url);
  expect(await lapwing(["serve"], { ...env, LAPWING_PORT: port }).ended).toMatchObject({
    code: 1,
    stderr: `Port ${port} is in use. Choose another with LAPWING_PORT.\n`,
  });
});

it.each(["people invite admin", "keys list", "reprocess"])(
  "refuses `%s` in a folder that has no installation, and leaves none there",
  async (command) => {
    const folder = scratchDirectory();
    const ended = await lapwing(command.split(" "), {}, folder).ended;
    expect(ended).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining("There is no installation in") });
    expect(readdirSync(folder)).toEqual([]);
  },
);

it("says when a key is for a new installation, and prints only the key on standard output", async () => {
  const folder = scratchDirectory();
  const create = () => lapwing(["keys", "create", "--name", "Early"], {}, folder).ended;
  const made = { code: 0, stdout: expect.stringMatching(/^lw_\S+\n$/) };
  expect(await create()).toEqual({ ...made, stderr: expect.stringContaining("Making a new installation in") });
  expect(await create()).toEqual({ ...made, stderr: "" });
});

it("says when the doctor has found no installation to examine", async () => {
  const { stdout } = await lapwing(["doctor"], {}, scratchDirectory()).ended;
  expect(stdout).toMatch(/^note +start-up +Making a new installation in/);
});
