import { expect, it } from "vitest";
import { testApp } from "../../../src/testing/app.ts";
import { describeInBrowser, expectAccessible, openPage, PHONE } from "../../../src/testing/browser.ts";
import { signedIn } from "../../../src/testing/people.ts";

describeInBrowser("a restored installation", () => {
  it("says on Status that it is held, until an admin confirms the move", async () => {
    const first = await testApp("sqlite", { providers: [] });
    await first.deps.db.updateTable("installation").set({ restoredFrom: "https://home.made-up.example" }).execute();
    await first.stop();
    const app = await testApp("sqlite", { beside: first });

    const page = await openPage(app, "/", { as: await signedIn(app, ["admin"]), viewport: PHONE });
    const notice = page.getByText("It was restored or copied from https://home.made-up.example");
    await notice.waitFor();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Confirm the move" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Confirm the move" }).click();
    await notice.waitFor({ state: "detached" });
    expect(await app.deps.hold.current()).toBeNull();
  });
});
