import { WebAPIRequestError } from "@slack/web-api";
import { expect, test } from "vitest";
import { toSendError } from "../../adapters/discord/failures.ts";
import { toFailure } from "../../adapters/slack/failures.ts";

test.each([
  [{ code: "ENOTFOUND" }, "busy"],
  [{ code: "ETIMEDOUT", syscall: "connect" }, "busy"],
  [{ code: "CERT_HAS_EXPIRED" }, "busy"],
  [{ code: "UNABLE_TO_VERIFY_LEAF_SIGNATURE" }, "busy"],
  [{ code: "ECONNRESET" }, "unknown"],
  [{ name: "TimeoutError" }, "unknown"],
])("both platforms take %j for %s", (fields, failure) => {
  const error = Object.assign(new Error(), fields);
  expect(toSendError(error).failure).toBe(failure);
  expect(toFailure(new WebAPIRequestError(error)).failure).toBe(failure);
});
