import { readdirSync, readFileSync, writeFileSync } from "node:fs";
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

it.each(["people invite admin", "keys create --name Lost", "reprocess"])(
  "refuses `%s` in a folder that has no installation, and leaves none there",
  async (command) => {
    const folder = scratchDirectory();
    const ended = await lapwing(command.split(" "), {}, folder).ended;
    expect(ended).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining("There is no installation in") });
    expect(readdirSync(folder)).toEqual([]);
  },
);

it("makes a key's installation only where a setting says, and reads settings from .env", async () => {
  const folder = scratchDirectory();
  writeFileSync(join(folder, ".env"), '\ufeffLAPWING_DATA_DIR="my data"\r\n# A note\r\nexport LAPWING_PORT=wrong');
  const env = { LAPWING_ENV_FILE: "", LAPWING_PORT: "0" };
  const create = (more) => lapwing(["keys", "create", "--name", "Early"], { ...env, ...more }, folder).ended;
  const made = { code: 0, stdout: expect.stringMatching(/^lw_\S+\n$/) };
  expect(await create()).toEqual({ ...made, stderr: expect.stringMatching(/^Making a new installation in .*my data/) });
  expect(await create()).toEqual({ ...made, stderr: "" });
  expect((await create({ LAPWING_ENV_FILE: "missing" })).stderr).toContain("The settings in missing cannot be read.");
  const demo = await lapwing(["demo", "--weeks", "2", "absent.fit"], { LAPWING_ENV_FILE: "" }, folder).ended;
  expect(demo.stderr).toContain("absent.fit");
});

it("says when the doctor has found no installation to examine", async () => {
  const folder = scratchDirectory();
  const { code, stdout } = await lapwing(["doctor"], {}, folder).ended;
  expect(stdout).toMatch(/^fail +start-up +There is no installation in/);
  expect([code, readdirSync(folder)]).toEqual([1, []]);
});
