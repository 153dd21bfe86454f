import { App } from "aws-cdk-lib";
import { lapwingStack } from "./stack.ts";

const app = new App();
const text = (name: string): string | undefined => app.node.tryGetContext(name);
const list = (name: string): string[] =>
  text(name)
    ?.split(/[\s,]+/)
    .filter(Boolean) ?? [];

const settingsSecret = text("settingsSecret");
if (!settingsSecret) throw new Error("Name the secret that holds Lapwing's settings: -c settingsSecret=NAME");

lapwingStack(app, {
  name: text("name") ?? "lapwing",
  settingsSecret,
  subnetIds: list("subnets"),
  securityGroupIds: list("securityGroups"),
});
