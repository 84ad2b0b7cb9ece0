import { z } from "zod";
import { filled, httpUrl, list, positive, section, text } from "./fields.ts";

/** A channel, person, user group or role, with its platform. */
export const platformId = text.regex(
  /^(?:slack:[A-Z][A-Z0-9_]+|discord:\d+)$/,
  "expected the platform and an id, as in slack:C0123ABCD or discord:123456789012345678",
);

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

const time = text
  .regex(/^(?:[01]?\d|2[0-3]):[0-5]\d$|^24:00$/, "expected a time of day, as in 09:00")
  .transform((given) => given.padStart(5, "0"));
const day = text
  .toLowerCase()
  .transform((name) => name.slice(0, 3))
  .pipe(z.enum(["mon", "tue", "wed", "thu", "fri", "sat", "sun"]));

export const staffSchema = section({
  channel: platformId.optional(),
  members: list(platformId).default([]),
  alert: list(platformId)
    .refine((ids) => ids.length <= 10, "expected at most 10")
    .default([]),
  hours: section({
    timezone: filled.refine(isTimeZone, "expected a time zone, as in Europe/Berlin"),
    days: list(day)
      .refine((days) => days.length > 0, "expected some days")
      .default(["mon", "tue", "wed", "thu", "fri"]),
    from: time.default("09:00"),
    to: time.default("17:00"),
  }).optional(),
  approvalMinutes: positive(24 * 60, 6 * 24 * 60),
  remindMinutes: positive(15, 24 * 60),
  unansweredMinutes: positive(5, 24 * 60),
  digest: day.optional(),
})
  .refine(({ digest, channel }) => !digest || channel, {
    path: ["digest"],
    error: "needs staff.channel, where it is posted",
  })
  .prefault({});

export const ticketsSchema = section({
  webhook: httpUrl.optional(),
  headers: z.record(z.string(), text).optional(),
}).prefault({});
